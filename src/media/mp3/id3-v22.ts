// iTunes wrote ID3v2.2, which has no chapter frames. Version 2.3 holds the same fields under longer names.
import { latin1 } from '../bytes.ts';
import type { Frame, Tag } from './id3-types.ts';

const FRAME_HEADER_BYTES = 6;

/** Each old name and its new one: first the standard's, then Apple's own. */
const RENAMED = `
  BUF:RBUF CNT:PCNT COM:COMM CRA:AENC EQU:EQUA ETC:ETCO GEO:GEOB IPL:IPLS MCI:MCDI MLL:MLLT PIC:APIC POP:POPM
  REV:RVRB RVA:RVAD SLT:SYLT STC:SYTC TAL:TALB TBP:TBPM TCM:TCOM TCO:TCON TCR:TCOP TDA:TDAT TDY:TDLY TEN:TENC
  TFT:TFLT TIM:TIME TKE:TKEY TLA:TLAN TLE:TLEN TMT:TMED TOA:TOPE TOF:TOFN TOL:TOLY TOR:TORY TOT:TOAL TP1:TPE1
  TP2:TPE2 TP3:TPE3 TP4:TPE4 TPA:TPOS TPB:TPUB TRC:TSRC TRD:TRDA TRK:TRCK TSI:TSIZ TSS:TSSE TT1:TIT1 TT2:TIT2
  TT3:TIT3 TXT:TEXT TXX:TXXX TYE:TYER UFI:UFID ULT:USLT WAF:WOAF WAR:WOAR WAS:WOAS WCM:WCOM WCP:WCOP WPB:WPUB
  WXX:WXXX
  GP1:GRP1 MVI:MVIN MVN:MVNM PCS:PCST TCP:TCMP TCT:TCAT TDR:TDRL TDS:TDES TID:TGID TKW:TKWD TS2:TSO2 TSA:TSOA
  TSC:TSOC TSP:TSOP TST:TSOT WFD:WFED`;

function upgradeFrame(name: string, body: Buffer): Frame {
  // Names that start with X are free for any use, so an unknown frame keeps its bytes under one.
  const id = RENAMED.match(`${name}:(\\w+)`)?.[1] ?? `X${name}`;
  if (id !== 'APIC') return { id, flags: 0, body };
  // A picture's format was three letters, and is now a media type.
  const format = body.toString('latin1', 1, 4).toLowerCase().replace('jpg', 'jpeg');
  const mediaType = format === '-->' ? format : `image/${format}`;
  return {
    id,
    flags: 0,
    body: Buffer.concat([body.subarray(0, 1), latin1(`${mediaType}\0`), body.subarray(4)]),
  };
}

/** Reads what follows the header of a v2.2 tag as a v2.3 tag. */
export function upgradeFrames(bytes: Buffer): Tag {
  const frames: Frame[] = [];
  let rest = bytes;
  while (rest.length >= FRAME_HEADER_BYTES) {
    const [name, end] = [rest.toString('latin1', 0, 3), FRAME_HEADER_BYTES + rest.readUIntBE(3, 3)];
    if (!/^[A-Z0-9]{3}$/.test(name) || end > rest.length) break;
    frames.push(upgradeFrame(name, rest.subarray(FRAME_HEADER_BYTES, end)));
    rest = rest.subarray(end);
  }
  return { version: 3, frames, padding: rest };
}
