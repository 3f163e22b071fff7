import { meanOf, type Sample, scatterOf } from "./sample.js";

/** The normal quantile for 95%. */
export const Z = 1.959963984540054;

export type Interval = [number, number];

/** Wilson's 95% interval for a share. `size` may be an effective sample size, and so a fraction. */
export function wilsonInterval(share: number, size: number): Interval {
  const weight = (Z * Z) / size;
  const centre = (share + weight / 2) / (1 + weight);
  const half = (Z * Math.sqrt((share * (1 - share)) / size + weight / (4 * size))) / (1 + weight);
  return [share === 0 ? 0 : centre - half, share === 1 ? 1 : centre + half];
}

/** For values that are 0 or 1. */
export function shareIntervalOf(sample: Sample): Interval | null {
  return sample.count > 0 ? wilsonInterval(meanOf(sample), sample.count / designEffect(sample)) : null;
}

/**
 * For any values from 0 to 1. Two made-up values at each end of the scale are added first, as Agresti and Coull do for
 * a share: a plain normal interval has no width when a small sample happens to agree.
 */
export function unitMeanIntervalOf(sample: Sample): Interval | null {
  if (sample.count < 2) return null;
  const [mean, effect] = [meanOf(sample), designEffect(sample)];
  const size = sample.count / effect + 4;
  const centre = (sample.sum / effect + 2) / size;
  const half = Z * Math.sqrt(((sample.squares / effect + 2) / size - centre * centre) / size);
  return [Math.max(0, Math.min(mean, centre - half)), Math.min(1, Math.max(mean, centre + half))];
}

/** How many times larger the mean's variance is than with independent values; never taken as under 1. */
function designEffect(sample: Sample): number {
  const { ofValues, ofGroups } = scatterOf(sample);
  // Values that all agree say nothing of how groups hang together, so each group counts once.
  return ofValues < 1e-9 ? sample.count / sample.groups : Math.max(1, ofGroups / ofValues);
}

/**
 * The mean of some values. Those of one group, such as the traces of a session, rise and fall together,
 * so they count for less than as many independent ones.
 */
export class GroupedMean {
  count = 0;
  private sum = 0;
  private squares = 0;
  private readonly groups = new Map<string, { count: number; sum: number }>();
  private readonly loners = { count: 0, sum: 0, squares: 0 };

  /** A value with no group is independent of all others, and takes no memory. */
  add(value: number, group: string | null): void {
    this.count++;
    this.sum += value;
    this.squares += value * value;
    if (group === null) {
      this.loners.count++;
      this.loners.sum += value;
      this.loners.squares += value * value;
      return;
    }
    const totals = this.groups.get(group) ?? { count: 0, sum: 0 };
    this.groups.set(group, { count: totals.count + 1, sum: totals.sum + value });
  }

  mean(): number | null {
    return this.count > 0 ? this.sum / this.count : null;
  }

  shareInterval(): Interval | null {
    return shareIntervalOf(this.sample());
  }

  sample(): Sample {
    const { count, sum, squares, loners } = this;
    const sample = { count, sum, squares, groups: loners.count + this.groups.size };
    const products = { sizeSquares: loners.count, sumSquares: loners.squares, sizeSums: loners.sum };
    for (const group of this.groups.values()) {
      products.sizeSquares += group.count ** 2;
      products.sumSquares += group.sum ** 2;
      products.sizeSums += group.count * group.sum;
    }
    return { ...sample, ...products };
  }
}
