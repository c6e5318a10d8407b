import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { SegueError } from '../core/errors.ts';
import { writeFileAtomic } from '../files/atomic.ts';
import { digest } from '../files/digest.ts';
import { readIfThere } from '../files/file-error.ts';
import { withLock } from '../files/lock.ts';

/**
 * What Segue last wrote at a path, and from what. Each result has its own, so that machines need share no
 * file. It is written before the result, so a kill between the two never makes a result look like a person's.
 */
interface Receipt {
  version: 1;
  /** Stands for the input, the settings and the models. */
  fingerprint: string;
  /** Of the result. Absent for chapters embedded in media, which say themselves whether they were edited. */
  digest?: string;
  /** The digest of Segue's earlier result, which stays in place until the new one lands. */
  replaces?: string;
}

/** The hidden folder that holds the receipts for the files in `folder`. */
export function receiptsFolder(folder: string): string {
  return join(folder, '.segue');
}

function receiptPath(path: string): string {
  return join(receiptsFolder(dirname(path)), `${basename(path)}.receipt`);
}

function parseReceipt(path: string): Promise<{ version: number } | undefined> {
  return readFile(receiptPath(path), 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
}

/** A missing or damaged receipt vouches for nothing, so the file counts as a person's. */
export async function readReceipt(path: string): Promise<Receipt | undefined> {
  const receipt = await parseReceipt(path);
  return receipt?.version === 1 ? (receipt as Receipt) : undefined;
}

export function writeReceipt(path: string, receipt: Omit<Receipt, 'version'>): Promise<void> {
  return writeFileAtomic(receiptPath(path), `${JSON.stringify({ version: 1, ...receipt })}\n`);
}

/** A file that Segue wrote and nobody has changed. `fingerprint` is absent if a newer one was on its way. */
interface OwnResult {
  digest: string;
  fingerprint?: string;
}

/** Returns nothing if there is no file at `path`. Throws if there is a person's, unless `force` is set. */
export async function claimResult(path: string, force = false): Promise<OwnResult | undefined> {
  const bytes = await readIfThere(path);
  if (bytes.length === 0) return undefined;
  const [found, receipt] = [digest([bytes]), await readReceipt(path)];
  if (found === receipt?.digest) return { digest: found, fingerprint: receipt.fingerprint };
  if (found === receipt?.replaces) return { digest: found };
  if (force) return undefined;
  if (Number((await parseReceipt(path))?.version) > 1) {
    throw new SegueError(
      'exists',
      `A newer Segue wrote ${path}; upgrade Segue, or add --force to replace it.`,
    );
  }
  const cause = receipt ? 'has been edited' : 'is already there';
  throw new SegueError('exists', `${path} ${cause}; add --force to replace it.`);
}

/** Writes a result with its receipt. It replaces only Segue's own, unless `force` is set. */
export async function writeResult(
  path: string,
  text: string,
  { fingerprint, force }: { fingerprint: string; force?: boolean },
): Promise<void> {
  await withLock(path, {}, async () => {
    const old = await claimResult(path, force);
    await writeReceipt(path, { fingerprint, digest: digest([text]), replaces: old?.digest });
    await writeFileAtomic(path, text, () => claimResult(path, force));
  });
}
