import type { ProviderDescriptor } from "../descriptor.js";

/** The runner itself answers for these models. */
export const simulated: ProviderDescriptor = { adapter: null, free: true };
