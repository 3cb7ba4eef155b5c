// Vitest runs this for the benchmark's `month` measure, which reads the heap's size on each day off the test.
import { test } from 'vitest';
import { scratchFolder } from '../../main/testing/engine.ts';
import { openSimulation } from './simulate.ts';
import { storyOf } from './story.ts';

test('thirty days in one process', async ({ task }) => {
  const { laptop, record, play } = await openSimulation(scratchFolder());
  // A restart would free whatever had piled up.
  const story = (await storyOf(1))
    .filter(({ with: [blow] }) => blow !== 'kill' && blow !== 'restart')
    .map((event) => (event.does === 'quit' ? { ...event, does: 'close' } : event));
  await play(story);
  await laptop.quit();
  task.meta.heaps = record.gauges.map(({ day, heap }) => ({ day, heap }));
});
