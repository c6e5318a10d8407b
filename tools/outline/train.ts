// npm run train:outline -- SHOWS STORIES TEST-BULLETINS
// Fits the package's outline network on the labelled shows under SHOWS, and on bulletins made from the news stories
// in STORIES, but for those that the JSON file TEST-BULLETINS names.
import { readFile } from 'node:fs/promises';
import { writeFileAtomic } from '../../src/files/atomic.ts';
import { encodeSafetensors } from '../../src/nn/safetensors.ts';
import { OUTLINE_MODEL_PATH } from '../../src/outline/network.ts';
import { readStories, scoreBulletins } from './bulletins.ts';
import { openCorpus } from './corpus.ts';
import { toTrainingEpisodes } from './examples.ts';
import { fitNetwork } from './fit.ts';
import { fitBelonging } from './fit-belonging.ts';

const EPISODES_A_SHOW = 24;
const BULLETINS = 40;
const EPOCHS = 12;

const [shows, news, testFile] = process.argv.slice(2);
if (!shows || !news || !testFile) throw new Error('Give SHOWS, STORIES and TEST-BULLETINS.');
const { chapterer, episodes } = await openCorpus(shows, EPISODES_A_SHOW);
const tested = Object.values(JSON.parse(await readFile(testFile, 'utf8'))).flat(2);
const stories = (await readStories(news)).filter(({ id }) => !tested.includes(id));
episodes.push(...(await scoreBulletins(stories, news, BULLETINS, chapterer)));
const examples = await toTrainingEpisodes({ chapterer, episodes });
const network = fitNetwork(examples, EPOCHS);
const belonging = fitBelonging(network, examples);
await writeFileAtomic(
  OUTLINE_MODEL_PATH,
  encodeSafetensors({ weights: new Map(Object.entries({ ...network, belonging })), metadata: {} }),
);
await chapterer.dispose();
console.log(`Fitted ${OUTLINE_MODEL_PATH} on ${episodes.length} episodes.`);
