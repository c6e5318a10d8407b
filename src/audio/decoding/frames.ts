import CodecParser, { type CodecFrame, type MimeType, type OggPage } from 'codec-parser';

/** The frames or pages in `chunks`, as a list for each chunk. Bytes between them are passed over. */
export function* parseFrames<Frame extends CodecFrame | OggPage>(
  type: MimeType,
  chunks: Iterable<Uint8Array>,
): Generator<Frame[]> {
  const parser = new CodecParser<Frame>(type, { enableFrameCRC32: false });
  for (const chunk of chunks) yield [...(parser.parseChunk(chunk) as Generator<Frame>)];
  yield [...(parser.flush() as Generator<Frame>)];
}
