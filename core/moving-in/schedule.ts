import { z } from 'zod';
import { t } from '../i18n/index.ts';

const whole = (least: number, most: number) =>
  z
    .union([
      z.number(),
      z
        .string()
        .regex(/^\s*\d+\s*$/)
        .transform(Number),
    ])
    .pipe(z.int().min(least).max(most));

const Time = z.object({ hour: whole(0, 23), minute: whole(0, 59) });

const OldSchedule = z.union([
  Time.extend({ frequency: z.literal('daily') }),
  Time.extend({
    /** The oldest form has none. */
    frequency: z.literal('weekly').default('weekly'),
    weekdays: z.union([z.literal('all'), z.array(whole(1, 7)).min(1)]),
  }),
  Time.extend({ frequency: z.literal('monthly'), day: whole(1, 31) }),
  z.object({ frequency: z.literal('hourly'), interval_minutes: whole(1, 59) }),
  z.object({ frequency: z.literal('hourly'), interval_hours: whole(1, 24) }),
]);

interface Converted {
  readonly cron: string;
  /** How it differs, where cron cannot say the same. */
  readonly note?: string;
}

/** A schedule of the Python edition as cron. Undefined when it is in none of that edition's forms. */
export function cronOf(value: unknown): Converted | undefined {
  const schedule = OldSchedule.safeParse(value).data;
  if (!schedule) return undefined;
  if ('interval_minutes' in schedule) return everyMinutes(schedule.interval_minutes);
  if ('interval_hours' in schedule) return everyHours(schedule.interval_hours);
  const time = `${schedule.minute} ${schedule.hour}`;
  if (schedule.frequency === 'monthly') return monthly(time, schedule.day);
  return { cron: `${time} * * ${schedule.frequency === 'daily' ? '*' : weekdays(schedule.weekdays)}` };
}

function weekdays(days: 'all' | readonly number[]): string {
  if (days === 'all') return '*';
  const list = [...new Set(days.map((day) => day % 7))].toSorted((a, b) => a - b).join(',');
  return { '0,1,2,3,4,5,6': '*', '1,2,3,4,5': '1-5' }[list] ?? list;
}

/** Cron skips a month that lacks the day, where the Python edition took its last. */
function monthly(time: string, day: number): Converted {
  if (day <= 28) return { cron: `${time} ${day} * *` };
  const cron = `${time} L * *`;
  if (day === 31) return { cron };
  return { cron, note: t('It ran on day {{day}} of the month, and now runs on the last day.', { day }) };
}

function everyMinutes(minutes: number): Converted {
  if (60 % minutes === 0) return { cron: `*/${minutes} * * * *` };
  return {
    cron: '*/30 * * * *',
    note: t('It ran every {{minutes}} minutes, and now runs every 30.', { minutes }),
  };
}

function everyHours(hours: number): Converted {
  const cron = `0 ${{ 1: '*', 24: '0' }[hours] ?? `*/${hours}`} * * *`;
  if (24 % hours === 0) return { cron };
  return { cron, note: t('Its hours are now counted from midnight, so the day’s last gap is shorter.') };
}
