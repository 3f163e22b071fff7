/** Statistics of values that are not shares: ratings on a scale, and amounts such as seconds or tokens. */
import { GroupedMean, type Interval, unitMeanIntervalOf } from "./intervals.js";
import type { Sample } from "./sample.js";

const HISTOGRAM_BANDS = 10;

/**
 * The 95% interval of the mean, by `unitMeanIntervalOf`'s method on the given range. Amounts have none, so theirs reaches past
 * their spread, the further the fewer they are: a small sample has seen little of a long tail. NaN stands for no value.
 */
export function meanIntervalOf(values: number[], groups: (string | null)[], range?: Interval): Interval | null {
  const mean = new GroupedMean();
  let [least, most] = [Number.POSITIVE_INFINITY, 0];
  for (const [at, value] of values.entries()) {
    if (Number.isNaN(value)) continue;
    mean.add(value, groups[at] ?? null);
    [least, most] = [Math.min(least, value), Math.max(most, value)];
  }
  return meanIntervalOfSample(mean.sample(), [least, most], range);
}

/** The same from totals. `spread` is the least and the greatest value. */
export function meanIntervalOfSample(sample: Sample, spread: Interval, range?: Interval): Interval | null {
  const { count, sum, squares, sizeSquares, sumSquares, sizeSums } = sample;
  const [low, high] = range ?? padded(spread, count);
  const width = high - low;
  const interval = unitMeanIntervalOf({
    ...sample,
    sum: (sum - count * low) / width,
    squares: (squares - 2 * low * sum + count * low ** 2) / width ** 2,
    sumSquares: (sumSquares - 2 * low * sizeSums + sizeSquares * low ** 2) / width ** 2,
    sizeSums: (sizeSums - sizeSquares * low) / width,
  });
  return interval && [low + interval[0] * width, low + interval[1] * width];
}

function padded([least, most]: Interval, count: number): Interval {
  // Values that all agree show no spread, which is no proof that there is none.
  const spread = most - least || most || 1;
  const padding = spread * Math.max(0.5, 16 / Math.max(1, count));
  return [Math.max(0, least - padding), most + padding];
}

/** From 0, with bands of a round width that hold every amount. Whole numbers get whole bands. */
export function roundRangeOf(values: number[]): Interval {
  const most = values.reduce((max, value) => Math.max(max, value || 0), 0);
  const least = Math.max(most / HISTOGRAM_BANDS, values.some((value) => value % 1 > 0) ? 0.001 : 0.99);
  const power = 10 ** Math.floor(Math.log10(least));
  const width = [1, 2, 5].map((digit) => digit * power).find((each) => each > least) ?? 10 * power;
  return [0, Number((width * HISTOGRAM_BANDS).toPrecision(1))];
}

/** Each band holds its lower edge, and the last its upper edge too. */
export function histogramOf(values: number[], [low, high]: Interval): number[] {
  const counts: number[] = new Array(HISTOGRAM_BANDS).fill(0);
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    const band = Math.min(HISTOGRAM_BANDS - 1, Math.floor(((value - low) * HISTOGRAM_BANDS) / (high - low)));
    counts[band] = (counts[band] ?? 0) + 1;
  }
  return counts;
}
