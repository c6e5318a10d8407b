// Readies the bundled ONNX Runtime for packing. It edits only that package's manifest.
import { readFileSync, writeFileSync } from 'node:fs';

const path = new URL('../node_modules/onnxruntime-node/package.json', import.meta.url);
const manifest = JSON.parse(readFileSync(path, 'utf8'));

// On Linux this script downloads CUDA libraries, and fails the install where it can't reach them.
delete manifest.scripts.postinstall;
manifest.files = [
  '*',
  // A second copy of libonnxruntime.1.dylib, which is the one that the binding links to.
  '!**/libonnxruntime.1.*.dylib',
  // The shader compiler for WebGPU, which is not one of Segue's devices.
  '!**/dxcompiler.dll',
];
writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
