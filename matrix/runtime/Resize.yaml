# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Resize
conditions:
  - id: dtype
    platforms: [venus]
    stage: numerics
    tensor: x
    dtype: [float32]
    effect: For integers the kernel reports success and writes nothing.
    advice: Upsample with nn.ConvTranspose2d, or repeat the pixels with reshape and expand.
    probes: {given: &real {x: "float32[N, C, H, W]"}}
  - id: nearest
    platforms: [venus]
    stage: numerics
    attribute: mode
    one_of: [nearest]
    advice: Use mode="nearest", or nn.ConvTranspose2d; needs retraining.
    probes: {given: *real, reject: {mode: linear}}
  - id: measured
    platforms: [venus]
    when: x.dtype == 'float32' and mode == 'nearest'
    stage: run
    violation: unknown
    holds: >-
      x.rank == 4 and nearest_mode == 'floor' and coordinate_transformation_mode == 'asymmetric' and sizes is None
      and scales.values[:2] == [1, 1] and all(factor == int(factor) for factor in scales.values)
    says: Height and width must grow by whole factors, as PyTorch exports nearest upsampling.
proofs:
  - id: nearest
    claim: direct
    platforms: [venus]
    probe: {x: "float32[N, C, H, W]", scales: "float32 = [1, 1, 2, 3]"}
  - id: most-channels
    claim: direct
    probe: {C: MANY, H: 1, W: 2, x: "float32[N, C, H, W]"}
  - id: tallest
    claim: direct
    probe: {C: 1, H: MANY, W: 2, x: "float32[N, C, H, W]"}
  - id: widest
    claim: direct
    probe: {C: 1, H: 2, W: MOST, x: "float32[N, C, H, W]"}
