# yaml-language-server: $schema=../../schema/parts.schema.json
format_version: 3
platform: arcs
source: https://github.com/justa-cai/listenai-arcs_mini/blob/69c486c33865508527ece472e743c430b9e52f7a/arcs-sdk/README.md
parts:
  - {part: LS2662L0U, also: [LS2662], psram_bytes: 4194304, npu: false}
  - {part: LS2663L0U, also: [LS2663], psram_bytes: 8388608, npu: false}
  - {part: LS2664L0U, also: [LS2664], psram_bytes: 16777216, npu: false}
  - {part: LS2682L0U, also: [LS2682], psram_bytes: 4194304}
  - {part: LS2683L0U, also: [LS2683], psram_bytes: 8388608}
  - {part: LS2684L0U, also: [LS2684], psram_bytes: 16777216}
sdks:
  # Its other sample, thinker_resnet18_real, reserves the same pools.
  - sdk: arcs-sdk
    title: ARCS SDK
    thinker: "3.0.10"
    sample: labs/lnn/thinker_resnet18
    share_mem_bytes: 360448
    psram_buffer_bytes: 65536
    size_settings:
      package: CONFIG_THINKER_RESNET18_MODEL_SIZE
      share_mem: CONFIG_THINKER_RESNET18_SHARE_POOL_SIZE
      psram: CONFIG_THINKER_RESNET18_PSRAM_POOL_SIZE
    package_address: CONFIG_THINKER_RESNET18_MODEL_ADDR
    share_mem_placement: __attribute__((section(".thinker.apram.noinit")))
    psram_placement: __psram_noinit__
    startup: [__HAL_CRM_LUNA_CLK_ENABLE, HAL_FlushDCache, HAL_DisableDCache, enable_GINT, luna_init, dma_init]
    burn: cskburn -C arcs -s /dev/ttyACM0 -b 3000000 0x300000 PACKAGE
    source: https://github.com/justa-cai/listenai-arcs_mini/blob/dbaf4c2538c43d015b9f574818f7d944beed11f4/arcs-sdk/labs/lnn/usage.rst
