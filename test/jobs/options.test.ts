import { expect, test } from 'vitest';
import { optionsIn } from '../../src/core/option-schema.ts';
import { CHAPTER_OPTIONS } from '../../src/core/options.ts';
import { filesOf, settingsOf } from '../../src/jobs/job.ts';
import { JobBody, JobQuery, LayoutBody, PARTS } from '../../src/server/job-options.ts';

const options = optionsIn(CHAPTER_OPTIONS);

test.each(options)('a change of $name changes what a receipt is made from', ({ name, endpoint }) => {
  const [one, other] = ['one', 'other'].map((word) => {
    const given = { [name]: endpoint ? { url: 'http://localhost/v1', model: word } : word };
    return [settingsOf(given), filesOf(given)];
  });
  expect(one).not.toEqual(other);
});

test('a record keeps no key, no path of an endpoint and no text of a file', () => {
  const titleEndpoint = { url: 'http://localhost/secret', model: 'any', apiKey: 'secret' };
  expect(JSON.stringify(settingsOf({ titleEndpoint, hints: 'secret' }))).not.toContain('secret');
});

test('only the machine’s own command line can name a server', () => {
  const servers = options.filter(({ endpoint }) => endpoint);
  expect(new Set(servers.map(({ scope }) => scope))).toEqual(new Set(['machine']));
});

test.each(options)('a request takes $name unless it is the machine’s', ({ name, scope, file }) => {
  expect(name in JobBody.shape).toBe(scope !== 'machine');
  expect(name in PARTS).toBe(Boolean(file));
  if (scope === 'machine') expect([name in JobQuery.shape, name in LayoutBody.shape]).toEqual([false, false]);
});

test('a query is read as the flags are', () => {
  expect(JobQuery.parse({ count: '4', minLength: '1m30s' })).toEqual({ count: 4, minLength: 90 });
  const wrong = [{ count: '0' }, { detail: 'huge' }, { speechModel: '/models' }, { threads: '2' }];
  expect(wrong.filter((query) => JobQuery.safeParse(query).success)).toEqual([]);
});
