// The package is held at 1.5.1, which has no declarations: 1.6.0 crashes Node 20 as it loads.
declare module 'fs-native-extensions' {
  /** Takes the system's exclusive lock on an open file, unless another holds it. Closing the file frees it. */
  export function tryLock(descriptor: number): boolean;
  export function listAttrs(descriptor: number): Promise<string[]>;
  export function getAttr(descriptor: number, name: string): Promise<Buffer | null>;
  export function setAttr(descriptor: number, name: string, value: Buffer): Promise<void>;
}
