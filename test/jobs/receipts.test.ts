import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claimResult, writeResult } from '../../src/jobs/receipts.ts';
import { scratchFolder } from '../support/cli.ts';
import { write } from './support.ts';

test('a result stays Segue’s own if a kill comes between the receipt and the file', async () => {
  const path = join(scratchFolder(), 'ep.chapters.txt');
  await writeResult(path, 'first', { fingerprint: 'a' });
  await writeResult(path, 'second', { fingerprint: 'b' });
  write(path, 'first');
  expect((await claimResult(path))?.fingerprint).toBeUndefined();
  await writeResult(path, 'second', { fingerprint: 'b' });
  expect((await claimResult(path))?.fingerprint).toBe('b');
});

test('a newer Segue’s result is kept, and says why', async () => {
  const folder = scratchFolder();
  write(join(folder, '.segue/ep.chapters.json.receipt'), '{"version":2}');
  await expect(claimResult(write(join(folder, 'ep.chapters.json'), 'abc'))).rejects.toThrow(
    /A newer Segue wrote/,
  );
});

test('a person’s file that was forced out and then restored is theirs again', async () => {
  const path = write(join(scratchFolder(), 'ep.chapters.txt'), 'mine');
  await writeResult(path, 'generated', { fingerprint: 'a', force: true });
  write(path, 'mine');
  await expect(writeResult(path, 'generated', { fingerprint: 'b' })).rejects.toMatchObject({
    code: 'exists',
  });
  expect(readFileSync(path, 'utf8')).toBe('mine');
});

test('reads a version 1 receipt', async () => {
  const folder = scratchFolder();
  const receipt = '{"version":1,"fingerprint":"f","digest":"dc1114cd074914bd872cc1f9a23ec910"}\n';
  write(join(folder, '.segue/ep.chapters.json.receipt'), receipt);
  expect(await claimResult(write(join(folder, 'ep.chapters.json'), 'abc'))).toMatchObject({
    fingerprint: 'f',
  });
});
