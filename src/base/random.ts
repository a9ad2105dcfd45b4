import { hash } from "node:crypto";

/** Uniform on [0, 1). Decisions take one as an argument, so that tests and simulations can seed them. */
export type Random = () => number;

/**
 * Gives a function that fills an array with the next uniform numbers, which is quicker than asking for each. It is
 * Doty-Humphrey's Small Fast Counter (sfc32), with its 128 bits of state taken from the seed's SHA-256.
 */
export function seededFill(seed: string | number): (numbers: Float64Array) => void {
  const digest = hash("sha256", String(seed), "buffer");
  const state = Int32Array.from([0, 4, 8, 12], (offset) => digest.readInt32LE(offset));
  return (numbers) => advance(state, numbers);
}

function advance(state: Int32Array, numbers: Float64Array) {
  let a = state[0] as number;
  let b = state[1] as number;
  let c = state[2] as number;
  let counter = state[3] as number;
  for (let place = 0; place < numbers.length; place++) {
    const output = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + output) | 0;
    numbers[place] = (output >>> 0) / 2 ** 32;
  }
  state[0] = a;
  state[1] = b;
  state[2] = c;
  state[3] = counter;
}

/** The numbers of `seededFill`, one at a time. */
export function seededRandom(seed: string | number): Random {
  const [fill, numbers] = [seededFill(seed), new Float64Array(8)];
  let place = 0;
  return () => {
    if (place === 0) fill(numbers);
    const number = numbers[place] as number;
    place = (place + 1) % 8;
    return number;
  };
}

export function shuffled<T>(values: readonly T[], random: Random): T[] {
  return values
    .map((value) => ({ value, key: random() }))
    .sort((left, right) => left.key - right.key)
    .map(({ value }) => value);
}

export function pick<T>(values: readonly T[], random: Random): T {
  const value = values[Math.floor(random() * values.length)];
  if (value === undefined) throw new RangeError("There is nothing to pick from.");
  return value;
}

/** A standard normal deviate, by the Box-Muller transform. */
export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}
