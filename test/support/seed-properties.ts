import fc from 'fast-check';

// Property tests repeat exactly; set KARST_PROPERTY_SEED to explore other cases.
fc.configureGlobal({ seed: Number(process.env.KARST_PROPERTY_SEED ?? 1) });
