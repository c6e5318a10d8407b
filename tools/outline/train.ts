// npm run train:outline -- FOLDER [EPISODES] [EPOCHS]
// Fits the package's outline network on so many episodes of each labelled show under FOLDER.
import { writeFileAtomic } from '../../src/files/atomic.ts';
import { encodeSafetensors } from '../../src/nn/safetensors.ts';
import { OUTLINE_MODEL_PATH } from '../../src/outline/network.ts';
import { openCorpus } from './corpus.ts';
import { toTrainingEpisodes } from './examples.ts';
import { fitNetwork } from './fit.ts';

const [folder, count = 24, epochs = 10] = process.argv.slice(2);
if (!folder) throw new Error('Name the folder that holds the labelled shows.');
const corpus = await openCorpus(folder, Number(count));
const network = fitNetwork(await toTrainingEpisodes(corpus), Number(epochs));
await writeFileAtomic(
  OUTLINE_MODEL_PATH,
  encodeSafetensors({ weights: new Map(Object.entries(network)), metadata: {} }),
);
await corpus.chapterer.dispose();
console.log(`Fitted ${OUTLINE_MODEL_PATH} on ${corpus.episodes.length} episodes.`);
