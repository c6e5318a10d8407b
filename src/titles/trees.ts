/** Named numbers that describe a word, a title or a chapter. */
export type Features = Record<string, number>;

/** Stands for a feature that can't be measured, such as a word's rarity outside English. */
export const UNKNOWN = -100;

/** A leaf's value, or a question: the first branch is for a feature that is at most the threshold. */
export type Tree = number | [feature: number, threshold: number, low: Tree, high: Tree];

/** Gradient-boosted trees. Their leaves add up to a logit. */
export interface Forest {
  /** The features' names, in the order in which the trees number them. */
  features: string[];
  trees: Tree[];
}

export function forestLogit({ features: names, trees }: Forest, features: Features): number {
  const values = names.map((name) => features[name]!);
  let total = 0;
  for (let tree of trees) {
    while (typeof tree !== 'number') tree = values[tree[0]]! <= tree[1] ? tree[2] : tree[3];
    total += tree;
  }
  return total;
}
