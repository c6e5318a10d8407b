/** A feed with these items' insides. `attributes` go on the root. */
export function rss(items: string[], attributes = 'xmlns:podcast="https://podcastindex.org/namespace/1.0"') {
  return `<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" ${attributes}>
  <channel>
    <title>A show</title>
    <language>en-gb</language>
${items.map((inside) => `    <item>\n      ${inside}\n    </item>\n`).join('')}  </channel>
</rss>
`;
}
