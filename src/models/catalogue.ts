// Every model that Segue itself chooses to download, pinned so that nobody can change it under a user.
// To move a pin, also raise the version of each stage and cache key that reads the model.

export interface PinnedModel {
  commit: string;
  /** Of the one part of its weights that can be fetched alone, whose file is among `files`. */
  lowerLayers?: number;
  files: Readonly<Record<string, { bytes: number; sha256: string }>>;
}

/** By name on Hugging Face. */
export type Catalogue = Readonly<Record<string, PinnedModel>>;

export const WEIGHTS_FILE = 'model.safetensors';

/** The hub has no such file: `lower-layers.ts` makes it from ranges of the whole. */
export const lowerLayersFile = (layers: number): string => `first-${layers}-layers.safetensors`;

// biome-ignore format: a line for each file
export const CATALOGUE: Catalogue = {
  'sentence-transformers/all-MiniLM-L6-v2': {
    commit: '1110a243fdf4706b3f48f1d95db1a4f5529b4d41',
    files: {
      'config.json': { bytes: 612, sha256: '953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41' },
      'tokenizer.json': { bytes: 466_247, sha256: 'be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037' },
      'model.safetensors': { bytes: 90_868_376, sha256: '53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db' },
    },
  },
  'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2': {
    commit: 'e8f8c211226b894fcb81acc59f3b34ba3efd5f42',
    files: {
      'config.json': { bytes: 645, sha256: '6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e' },
      'tokenizer.json': { bytes: 9_081_518, sha256: '2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8' },
      'model.safetensors': { bytes: 470_641_600, sha256: 'eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b' },
    },
  },
  'FacebookAI/roberta-base': {
    commit: 'e2da8e2f811d1448a5b465c236feacd80ffbac7b',
    lowerLayers: 8,
    files: {
      'config.json': { bytes: 481, sha256: 'ef0185e2aae6e06c5f105a285006952c340e20c7dbf43c86ec82601b13fc45e9' },
      'tokenizer.json': { bytes: 1_355_863, sha256: '847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e' },
      'model.safetensors': { bytes: 498_818_054, sha256: '5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81' },
      'first-8-layers.safetensors': { bytes: 383_209_404, sha256: '36498686f46651c13426ddd0104e245aa63b50a8108087fb8833c2e36c4c5fb1' },
    },
  },
  'openai/whisper-tiny': {
    commit: '169d4a4341b33bc18d8881c4b69c2e104e1cc0af',
    files: {
      'config.json': { bytes: 1_983, sha256: 'ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98' },
      'tokenizer.json': { bytes: 2_480_466, sha256: '27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566' },
      'generation_config.json': { bytes: 3_747, sha256: 'a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512' },
      'model.safetensors': { bytes: 151_061_672, sha256: '7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395' },
    },
  },
  'openai/whisper-base': {
    commit: 'e37978b90ca9030d5170a5c07aadb050351a65bb',
    files: {
      'config.json': { bytes: 1_983, sha256: 'a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1' },
      'tokenizer.json': { bytes: 2_480_466, sha256: '27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566' },
      'generation_config.json': { bytes: 3_807, sha256: '444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4' },
      'model.safetensors': { bytes: 290_403_936, sha256: '07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b' },
    },
  },
  'openai/whisper-small': {
    commit: '973afd24965f72e36ca33b3055d56a652f456b4d',
    files: {
      'config.json': { bytes: 1_967, sha256: 'e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4' },
      'tokenizer.json': { bytes: 2_480_466, sha256: '27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566' },
      'generation_config.json': { bytes: 3_868, sha256: '71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53' },
      'model.safetensors': { bytes: 966_995_080, sha256: '1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b' },
    },
  },
  'HuggingFaceTB/SmolLM2-360M-Instruct': {
    commit: 'a10cc1512eabd3dde888204e902eca88bddb4951',
    files: {
      'config.json': { bytes: 846, sha256: '224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee' },
      'tokenizer.json': { bytes: 2_104_556, sha256: '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c' },
      'model.safetensors': { bytes: 723_674_912, sha256: 'e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e' },
    },
  },
};
