// Property tests are seeded, so that a failure repeats. SEED=n tries other inputs.
import fc from 'fast-check';

fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
