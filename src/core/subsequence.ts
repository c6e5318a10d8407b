/** The length of the longest common subsequence of two lists, or of two texts' characters. */
export function longestCommonSubsequence(first: Iterable<string>, second: ArrayLike<string>): number {
  const row = new Uint32Array(second.length + 1);
  for (const item of first) {
    let diagonal = 0;
    for (let column = 1; column <= second.length; column++) {
      const above = row[column]!;
      row[column] = item === second[column - 1] ? diagonal + 1 : Math.max(above, row[column - 1]!);
      diagonal = above;
    }
  }
  return row[second.length]!;
}
