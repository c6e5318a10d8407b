import { Random } from '../../src/core/random.ts';
import { differentiate, dropoutNoise, type Objective } from '../../src/nn/optimiser.ts';
import { Session } from '../../src/nn/session.ts';

const NUDGE = 2e-3;

/** For each parameter, the largest gap between the graph's gradient and a central difference. */
export async function gradientErrors(objective: Objective, pretrained = {}, batch = {}) {
  const { graph, learners } = differentiate({ objective, seed: 1, ...pretrained });
  for (const { name, gradient } of learners) graph.output(`gradient/${name}`, gradient);
  const session = await Session.open(graph.encode(), { threads: 1, device: 'cpu' });
  const inputs = {
    ...batch,
    noise: dropoutNoise(new Random(1)),
    ...Object.fromEntries(learners.map(({ name, initial }) => [`weight/${name}`, initial])),
  };
  const exact = await session.run(inputs);

  const errors = new Map<string, number>();
  for (const { name, initial } of learners) {
    const gradient = exact[`gradient/${name}`];
    let worst = gradient.dims.join() === initial.dims.join() ? 0 : Number.POSITIVE_INFINITY;
    for (const [index, value] of [...initial.data].entries()) {
      const lossAt = async (nudged: number) => {
        initial.data[index] = nudged;
        return (await session.run(inputs)).loss.data[0];
      };
      const slope = ((await lossAt(value + NUDGE)) - (await lossAt(value - NUDGE))) / (2 * NUDGE);
      initial.data[index] = value;
      worst = Math.max(worst, Math.abs(slope - gradient.data[index]));
    }
    errors.set(name, worst);
  }
  await session.dispose();
  return errors;
}
