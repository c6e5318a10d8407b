import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { planLowerLayers } from '../../src/models/lower-layers.ts';
import { encodeHeader } from '../../src/models/safetensors-header.ts';
import { ModelStore } from '../../src/models/store.ts';
import { listTensors } from '../../src/nn/pretrained-weights.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { decodeSafetensors, encodeSafetensors } from '../../src/nn/safetensors.ts';
import { floats } from '../../src/nn/tensor.ts';
import { breakOff, serve } from '../jobs/support.ts';
import { scratchFolder } from '../support/cli.ts';

const MODEL = 'maker/model';
const COMMIT = 'c0'.repeat(20);
const NAMES = ['encoder.layer.1.w', 'embeddings.w', 'encoder.layer.10.w', 'encoder.layer.0.w', 'head.w'];
const tensors = new Map(
  NAMES.map((name, place) => [
    name,
    floats(Float32Array.from({ length: 70_000 }, (_, index) => index * place)),
  ]),
);
const fileOf = (weights, dtype?) => encodeSafetensors({ weights: new Map(weights), metadata: {} }, dtype);
const WHOLE = fileOf(tensors);
const { header, ranges } = planLowerLayers(WHOLE, 1);
const LOWER = Buffer.concat([header, ...ranges.map((range) => WHOLE.subarray(...range))]);

const pin = (bytes) => ({ bytes: bytes.length, sha256: createHash('sha256').update(bytes).digest('hex') });
const CATALOGUE = {
  [MODEL]: {
    commit: COMMIT,
    lowerLayers: 1,
    files: { 'model.safetensors': pin(WHOLE), 'first-1-layers.safetensors': pin(LOWER) },
  },
};

/** A hub on loopback. `alter` may spoil an answer's body, or cut it short. */
async function hub({
  files = { 'model.safetensors': WHOLE },
  revision = COMMIT,
  servesRanges = true,
  alter,
} = {}) {
  const traffic = { bytes: 0 };
  const { url, requests } = await serve(({ url, method, headers }, response) => {
    const file = files[url.replace(`/${MODEL}/resolve/${revision}/`, '')];
    if (!file) return response.writeHead(404).end();
    const range = servesRanges && /(\d+)-(\d+)/.exec(headers.range ?? '');
    const body = range ? file.subarray(Number(range[1]), Number(range[2]) + 1) : file;
    const part = range && { 'content-range': `bytes ${range[0]}/${file.length}` };
    response.writeHead(range ? 206 : 200, { 'content-length': body.length, ...part });
    if (method === 'HEAD') return response.end();
    const sent = alter?.(body) ?? body;
    traffic.bytes += sent.length;
    if (sent.length === body.length) response.end(sent);
    else response.write(sent, () => breakOff(response, partFile, header.length + sent.length));
  });
  vi.stubEnv('HF_ENDPOINT', url);
  vi.stubEnv('no_proxy', '127.0.0.1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const store = new ModelStore(scratchFolder(), CATALOGUE);
  const partFile = join(store.folder, MODEL, `first-1-layers.safetensors.${COMMIT}.part`);
  const fetch = async (layers?) => {
    const [file] = await store.weightFiles(MODEL, {}, layers);
    return store.read(MODEL, file, {}, async (path) => decodeSafetensors(readFileSync(path)).weights);
  };
  return { store, fetch, traffic, requests };
}

const lowerTensors = new Map([...tensors].filter(([name]) => /embeddings|\.0\./.test(name)));
const bytesOf = (weights) => fileOf(weights).toString('base64');

test('only the layers that are read are fetched, and the whole when it is needed', async () => {
  const { fetch, traffic } = await hub();
  expect(bytesOf(await fetch(1))).toBe(bytesOf(lowerTensors));
  expect(traffic.bytes).toBeLessThan(0.41 * WHOLE.length);
  expect([...(await fetch(2)).keys()]).toEqual(NAMES);
});

test('a range that breaks off goes on from there', async () => {
  const cuts = [1000];
  const alter = (body) => (body.length > 10_000 ? body.subarray(0, cuts.pop()) : body);
  const { fetch, traffic } = await hub({ alter });
  expect(bytesOf(await fetch(1))).toBe(bytesOf(lowerTensors));
  expect(traffic.bytes).toBeLessThan(LOWER.length + 999);
});

test.each([1, undefined])('what differs from its pin is refused, with %s layers read', async (layers) => {
  const alter = (body) => (body.length > 10_000 ? Buffer.from(body).fill(7, 5000, 5001) : body);
  const { fetch, store } = await hub({ alter });
  await expect(fetch(layers)).rejects.toThrow('arrived damaged');
  expect(readdirSync(join(store.folder, MODEL)).filter((name) => !name.endsWith('.lock'))).toEqual([]);
});

test('a mirror with only the main branch and no ranges gives the whole file', async () => {
  const { fetch } = await hub({ revision: 'main', servesRanges: false });
  expect([...(await fetch(1)).keys()]).toEqual(NAMES);
});

test('a whole file that is already there serves for its lower layers, until a byte of it changes', async () => {
  const { fetch, store, requests } = await hub();
  mkdirSync(join(store.folder, MODEL), { recursive: true });
  const path = join(store.folder, MODEL, 'model.safetensors');
  writeFileSync(path, WHOLE);
  expect([(await fetch(1)).size, requests]).toEqual([NAMES.length, []]);
  writeFileSync(path, Buffer.from(WHOLE).fill(7, 5000, 5001));
  expect(bytesOf(await fetch(1))).toBe(bytesOf(tensors));
});

const SHARDS = {
  'model.safetensors.index.json': Buffer.from('{"weight_map": {"a": "1.safetensors", "b": "2.safetensors"}}'),
  '1.safetensors': fileOf([['a', floats([1.5, -2])]]),
  '2.safetensors': fileOf([['b', floats([0.25])]], 'BF16'),
};

test('shards load as one model, from the hub or a folder', async () => {
  await hub({ files: SHARDS, revision: 'main' });
  const runtime = new Runtime({ cacheFolder: scratchFolder() });
  const folder = join(runtime.store.folder, MODEL);
  for (const model of [MODEL, folder]) {
    const weights = await runtime.weights(model, {});
    expect([...weights].map(([name, { data }]) => [name, ...data])).toEqual([
      ['a', 1.5, -2],
      ['b', 0.25],
    ]);
  }
  const before = await runtime.identify(folder);
  writeFileSync(join(folder, '2.safetensors'), fileOf([['b', floats([1, 2])]]));
  expect(await runtime.identify(folder)).not.toBe(before);
});

function folderWith(dtype, length, size, data = Buffer.alloc(0)) {
  const folder = scratchFolder();
  const head = encodeHeader({
    entries: { w: { dtype, shape: [length], data_offsets: [0, size * length] } },
    metadata: {},
  });
  writeFileSync(join(folder, 'model.safetensors'), Buffer.concat([head, data]));
  truncateSync(join(folder, 'model.safetensors'), head.length + size * length);
  return folder;
}

test('float16 is read as IEEE 754 defines it', async () => {
  const bits = Uint16Array.of(0x3c00, 0xc000, 0x3555, 0x7bff, 0x0001, 0x8000, 0xfc00, 0x7e00);
  const folder = folderWith('F16', bits.length, 2, Buffer.from(bits.buffer));
  const { data } = (await new Runtime().weights(folder, {})).get('w');
  expect([...data]).toEqual([1, -2, 0.333251953125, 65504, 2 ** -24, -0, -Infinity, Number.NaN]);
});

test('a model with too many parameters is refused before any is read', async () => {
  await expect(new Runtime().weights(folderWith('F16', 2.1e9, 2), {})).rejects.toMatchObject({
    code: 'limit',
  });
});

test('a file that is cut short is refused when it is opened', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'model.safetensors'), WHOLE.subarray(0, -1));
  await expect(listTensors(join(folder, 'model.safetensors'))).rejects.toThrow('cut short');
  await expect(new Runtime().weights(folder, {})).rejects.toThrow('is damaged');
});
