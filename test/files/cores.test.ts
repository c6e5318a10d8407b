import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cpuQuota, defaultThreads } from '../../src/files/cores.ts';
import { scratchFolder } from '../support/cli.ts';

test.each([
  ['a container', '0::/', { 'cpu.max': '250000 100000\n' }, 2.5],
  ['no limit', '0::/', { 'cpu.max': 'max 100000\n' }, Infinity],
  ['a slice above the service', '0::/a/b', { 'a/cpu.max': '200000 100000', 'a/b/cpu.max': 'max 100000' }, 2],
  [
    'a version 1 container',
    '5:cpuset:/docker/x\n4:cpu,cpuacct:/docker/x',
    { 'cpu,cpuacct/cpu.cfs_quota_us': '50000', 'cpu,cpuacct/cpu.cfs_period_us': '100000' },
    0.5,
  ],
  [
    'no limit in version 1',
    '4:cpu:/',
    { 'cpu/cpu.cfs_quota_us': '-1', 'cpu/cpu.cfs_period_us': '1000' },
    Infinity,
  ],
  ['another system', '', {}, Infinity],
])('the CPU quota is read for %s', (_, groups, limits, cores) => {
  const root = scratchFolder();
  for (const [name, text] of Object.entries({ '../../../proc/self/cgroup': groups, ...limits })) {
    const path = join(root, 'sys/fs/cgroup', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  expect(cpuQuota(root)).toBe(cores);
});

test('SEGUE_THREADS sets the default number of threads', () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('SEGUE_THREADS', '3');
  expect(defaultThreads()).toBe(3);
  vi.stubEnv('SEGUE_THREADS', '0');
  expect(defaultThreads).toThrow(/can't be "0"/);
});
