import type { Pipeline } from '../../../core/capabilities/ci.ts';
import { plural, t } from '../../../core/i18n/index.ts';
import { fail, isTransient, toProblem } from '../../../core/problem.ts';
import type { Lead, Loop, Turn } from '../../runtime/loop.ts';
import { diagnose } from './diagnose.ts';
import { CiDoctorSettings } from './manifest.ts';
import { findPlaces, type Place } from './places.ts';
import { keyOf, rememberGreen } from './suspects.ts';

export const loop: Loop = {
  async discover(turn) {
    const settings = CiDoctorSettings.parse(turn.loop.settings);
    const { places, problems } = await findPlaces(turn, settings);
    const sources = places.length + problems.length;
    const red: { place: Place; pipeline: Pipeline }[] = [];
    const away = new Set<string>();
    for (const place of places) {
      if (away.has(place.project.account)) continue;
      try {
        const pipelines = await latest(turn, place);
        await rememberGreen(turn, place, pipelines);
        const failed = pipelines.filter(({ status }) => status === 'failed');
        red.push(...failed.map((pipeline) => ({ place, pipeline })));
      } catch (error) {
        const problem = toProblem(error);
        if (isTransient(problem)) away.add(place.project.account);
        // A project that the owner did not name may simply have its CI turned off.
        if (settings.projects.length === 0 && ['not-found', 'forbidden'].includes(problem.kind))
          turn.record({ type: 'withheld', what: referenceOf(place), why: problem.message });
        else problems.push(problem);
      }
    }
    for (const [account, own] of Map.groupBy(places, ({ project }) => project.account)) {
      const what = plural(own.length, 'The CI of {{count}} branch', 'The CI of {{count}} branches');
      turn.record({ type: 'read', account, what });
    }

    const leads = red
      .filter(({ place, pipeline }) => !turn.only || [pipeline.url, place.change?.url].includes(turn.only))
      .toSorted((a, b) => Date.parse(b.pipeline.createdAt) - Date.parse(a.pipeline.createdAt))
      .map(({ place, pipeline }) => leadOf(turn, place, pipeline));
    if (turn.only && leads.length === 0 && problems.length === 0) {
      fail('invalid', t('{{url}} has no failed pipeline that this loop watches.', { url: turn.only }), {
        fix: t('Give the address of your merge request, or of a branch’s newest pipeline.'),
      });
    }
    return { leads, problems, sources, limit: settings.maxPipelines };
  },
};

async function latest({ job }: Turn, { project, branch, change }: Place): Promise<Pipeline[]> {
  const ci = await job.capability(project.account, 'ci');
  return ci.latest(project.id, change ? { change: change.change } : { branch });
}

function referenceOf({ project, branch, change }: Place): string {
  return change?.reference ?? `${project.path}:${branch}`;
}

function leadOf(turn: Turn, place: Place, sighted: Pipeline): Lead {
  const key = keyOf(place, sighted);
  const revisionOf = ({ id, attempt }: Pipeline): string => `${id}/${attempt}`;
  const reference = referenceOf(place);
  return {
    key,
    revision: revisionOf(sighted),
    reference,
    source: place.project.account,
    async open() {
      const pipeline = (await latest(turn, place)).find((one) => keyOf(place, one) === key);
      if (pipeline?.status !== 'failed') return { skip: t('Its pipeline is no longer red.') };
      const subject = place.change?.title ?? place.branch;
      const title = pipeline.name ? `${subject} (${pipeline.name})` : subject;
      const revision = revisionOf(pipeline);
      const item = { key, revision, reference, title, url: pipeline.url, confidential: false };
      return { item, work: (desk) => diagnose({ turn, desk, item, place, pipeline }) };
    },
  };
}
