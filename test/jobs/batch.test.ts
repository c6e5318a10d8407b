import { chmodSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command, scratchFolder, segue } from '../support/cli.ts';
import {
  childrenOf,
  isRunning,
  recordIn,
  resultsIn,
  slowEpisode,
  start,
  startSegue,
  terseTranscript,
  until,
  write,
  writeArchive,
} from './support.ts';

function archive(count: number) {
  const folder = scratchFolder();
  const [input, out] = [writeArchive(join(folder, 'in'), count), join(folder, 'out')];
  return {
    folder,
    input,
    out,
    args: [input, '--out-dir', out, '--processes', '1', '--threads', '1', '--no-cache'],
  };
}

const startsOf = (text: string) => JSON.parse(text).chapters.map(({ startTime }) => startTime);

test('a second run does what is missing or changed, and leaves a person’s work alone', async () => {
  const { input, out, args } = archive(6);
  write(join(input, 'show-1/segue.json'), '{"chapters": 3, "min-length": "30s"}');
  write(join(input, 'show-0/ep-0.chapters.json'), 'never read');
  write(join(input, 'show-0/broken.vtt'), '');
  chmodSync(join(input, 'show-0/ep-0.vtt'), 0o444);
  const masters = readdirSync(input, { recursive: true });

  const first = await segue(args);
  expect(first).toMatchObject({ code: 1, stdout: '' });
  expect(first.stderr).toMatch(/Failed:\n.*broken\.vtt.*\n6 chaptered, 1 failed/);
  expect(startsOf(resultsIn(out)['show-1/ep-1.chapters.json'])).toHaveLength(3);
  expect(readdirSync(input, { recursive: true })).toEqual(masters);
  const record = recordIn(out);
  expect(record[0]).toMatchObject({
    version: 1,
    status: 'failed',
    error: { code: 'input' },
    model: record[1].model,
  });
  expect(record.at(-1)).toMatchObject({
    status: 'made',
    chapterCount: 3,
    settings: { count: 3, minLength: 30 },
  });

  const edited = resultsIn(out)['show-1/ep-1.chapters.json'].replace(/"title": "/, '$&Mine: ');
  write(join(out, 'show-1/ep-1.chapters.json'), edited);
  write(join(input, 'show-1/segue.json'), '{"chapters": 2, "min-length": "30s"}');
  write(join(input, 'show-0/ep-2.vtt'), terseTranscript(20));
  rmSync(join(input, 'show-0/broken.vtt'));
  rmSync(join(out, 'show-0/ep-4.chapters.json'));
  const untouched = statSync(join(out, 'show-0/ep-0.chapters.json')).ino;

  const second = await segue(args);
  expect(second.code).toBe(0);
  expect(second.stderr).toMatch(/ep-1\.chapters\.json has been edited.*\n4 chaptered, 1 unchanged, 1 kept/);
  expect(resultsIn(out)['show-1/ep-1.chapters.json']).toBe(edited);
  expect(startsOf(resultsIn(out)['show-1/ep-3.chapters.json'])).toHaveLength(2);
  expect(statSync(join(out, 'show-0/ep-0.chapters.json')).ino).toBe(untouched);

  expect((await segue([...args, '--force'])).stderr).toMatch(/^6 chaptered/m);
  expect(resultsIn(out)['show-1/ep-1.chapters.json']).not.toContain('Mine');
});

test('--at takes a folder laid out like the input', async () => {
  const { folder, out, args } = archive(3);
  write(join(folder, 'at/show-0/ep-0.chapters.json'), '{"chapters":[{"startTime":0},{"startTime":125.5}]}');
  write(join(folder, 'at/show-1/ep-1.chapters.txt'), '00:00 One\n01:00 Two\n04:00 Three\n');
  const { code, stderr } = await segue([...args, '--at', join(folder, 'at')]);
  expect(Object.values(resultsIn(out)).map(startsOf)).toEqual([
    [0, 125.5],
    [0, 60, 240],
  ]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/ep-2\.chapters\.json: there is no such file/);
});

test('shows five warnings of a kind, and leaves the rest to the record', async () => {
  const { out, args } = archive(7);
  const { stderr } = await segue([...args, '--chapters', '50']);
  expect(stderr.match(/has room for only/g)).toHaveLength(5);
  expect(stderr).toMatch(/2 more of the kind "fewer-chapters"; see .*segue-record\.jsonl/);
  expect(recordIn(out).flatMap(({ warnings }) => warnings)).toHaveLength(7);
});

test('a crash costs only the episode that caused it', async () => {
  const { out, args } = archive(2);
  const { url, requests } = await slowEpisode();
  const batch = startSegue([url, ...args]);
  await until(() => requests.length);
  process.kill(childrenOf(batch.pid)[0], 'SIGSEGV');
  expect(await batch.exited).toBe(1);
  expect(batch.output).toMatch(/slow\.vtt crashed \(SIGSEGV\).*\n2 chaptered, 1 failed/);
  expect(recordIn(out)[0]).toMatchObject({ input: url, status: 'failed', model: expect.any(String) });
});

test('a killed process’s download goes at the next one, and a live one’s stays', async () => {
  const { url, requests } = await slowEpisode();
  const temporary = scratchFolder();
  const startDownload = async () => {
    const earlier = requests.length;
    const running = start('env', [`TMPDIR=${temporary}`, process.execPath, command, url]);
    await until(() => requests.length > earlier);
    return running;
  };
  const owners = () => readdirSync(temporary).map((name) => Number(name.split('-')[2]));
  const [live, killed] = [await startDownload(), await startDownload()];
  killed.signal('SIGKILL');
  await killed.exited;
  expect(owners()).toHaveLength(2);
  const next = await startDownload();
  expect(owners().sort()).toEqual([live.pid, next.pid].sort());
});

test('Ctrl-C stops it, with no failure and no process left', async () => {
  const { input, out, args } = archive(1);
  const { url, requests } = await slowEpisode();
  const batch = startSegue([input, url, ...args.slice(1)]);
  await until(() => requests.length);
  const [child] = childrenOf(batch.pid);
  batch.signalGroup('SIGINT');
  expect(await batch.exited).toBe(130);
  expect(batch.output).toMatch(/1 chaptered, 1 still to do/);
  expect(recordIn(out).map(({ status }) => status)).toEqual(['made']);
  expect(isRunning(child)).toBe(false);
});

test('children end when their parent is killed', async () => {
  const { url, requests } = await slowEpisode();
  const batch = startSegue([url, ...archive(1).args]);
  await until(() => requests.length);
  const [child] = childrenOf(batch.pid);
  batch.signal('SIGKILL');
  expect(await until(() => !isRunning(child))).toBe(true);
});

test('killed in the middle of its work and run again, it gives the results of one whole run', async () => {
  const { folder, input, out, args } = archive(40);
  await segue([input, '--out-dir', join(folder, 'whole'), ...args.slice(3)]);
  // An episode that never arrives keeps the batch from ending before its kill.
  const { url } = await slowEpisode();
  const later = join(folder, 'later');
  renameSync(join(input, 'show-1'), later);
  for (const target of [3, 11]) {
    const batch = startSegue([input, url, ...args.slice(1)]);
    await until(() => Object.keys(resultsIn(out)).length >= target);
    batch.signalGroup('SIGKILL');
    await batch.exited;
  }
  renameSync(later, join(input, 'show-1'));
  const draft = write(join(out, 'show-0/.segue-0123456789ab.tmp'), '{"half');
  utimesSync(draft, 1, 1);

  const { code, stderr } = await segue(args);
  expect(code).toBe(0);
  expect(stderr).toMatch(/^\d+ chaptered, \d+ unchanged \(/m);
  expect(resultsIn(out)).toEqual(resultsIn(join(folder, 'whole')));
  expect(readdirSync(out, { recursive: true }).sort()).toEqual(
    readdirSync(join(folder, 'whole'), { recursive: true }).sort(),
  );
});
