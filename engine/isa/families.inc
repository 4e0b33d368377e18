// The families and their processors (AMDGPUUsage, "Processors"), in order of
// generation. Whoever includes this defines the macros that it wants.
//
// WF_FAMILY(enumerator, name, the processor that stands for it,
//           processors that between them have all its mnemonics,
//           the widths of its counters, its capabilities)
// WF_PROCESSOR(name, family, EF_AMDGPU_MACH, capabilities that its family
//              lacks, other names...)
// WF_UNMODELLED(name, EF_AMDGPU_MACH)
#ifndef WF_FAMILY
#define WF_FAMILY(...)
#endif
#ifndef WF_PROCESSOR
#define WF_PROCESSOR(...)
#endif
#ifndef WF_UNMODELLED
#define WF_UNMODELLED(...)
#endif

// In bits, from the manual's waitcnt pages and from the largest counts that llc
// prints. Those of asynccnt and tensorcnt are assumed.
#define GFX6_WIDTHS [WF_VMCNT] = 4, [WF_LGKMCNT] = 4, [WF_EXPCNT] = 3
#define GFX9_WIDTHS [WF_VMCNT] = 6, [WF_LGKMCNT] = 4, [WF_EXPCNT] = 3
#define GFX10_WIDTHS \
  [WF_VMCNT] = 6, [WF_VSCNT] = 6, [WF_LGKMCNT] = 6, [WF_EXPCNT] = 3
#define GFX12_WIDTHS \
  [WF_LOADCNT] = 6, [WF_STORECNT] = 6, [WF_DSCNT] = 6, [WF_KMCNT] = 5, \
  [WF_SAMPLECNT] = 6, [WF_BVHCNT] = 3, [WF_EXPCNT] = 3
#define GFX1250_WIDTHS \
  [WF_LOADCNT] = 6, [WF_STORECNT] = 6, [WF_DSCNT] = 6, [WF_KMCNT] = 5, \
  [WF_XCNT] = 6, [WF_ASYNCCNT] = 6, [WF_TENSORCNT] = 6

WF_FAMILY(WF_GFX6, "gfx6", "gfx600", "gfx600",
          GFX6_WIDTHS, WF_HAS_ADDR64 | WF_HAS_GLC_SLC | WF_HAS_SAMPLER)
WF_PROCESSOR("gfx600", WF_GFX6, 0x20, 0, "tahiti")
WF_PROCESSOR("gfx601", WF_GFX6, 0x21, 0, "pitcairn", "verde")
WF_PROCESSOR("gfx602", WF_GFX6, 0x3a, 0, "hainan", "oland")

WF_FAMILY(WF_GFX7, "gfx7", "gfx700", "gfx700 gfx701",
          GFX6_WIDTHS, WF_HAS_ADDR64 | WF_HAS_FLAT | WF_HAS_GLC_SLC |
          WF_HAS_SAMPLER)
WF_PROCESSOR("gfx700", WF_GFX7, 0x22, 0, "kaveri")
WF_PROCESSOR("gfx701", WF_GFX7, 0x23, 0, "hawaii")
WF_PROCESSOR("gfx702", WF_GFX7, 0x24, 0, NULL)
WF_PROCESSOR("gfx703", WF_GFX7, 0x25, 0, "kabini", "mullins")
WF_PROCESSOR("gfx704", WF_GFX7, 0x26, 0, "bonaire")
WF_PROCESSOR("gfx705", WF_GFX7, 0x3b, 0, NULL)

WF_FAMILY(WF_GFX8, "gfx8", "gfx803", "gfx803 gfx810",
          GFX6_WIDTHS, WF_HAS_FLAT | WF_HAS_GLC_SLC | WF_HAS_SAMPLER)
WF_PROCESSOR("gfx801", WF_GFX8, 0x28, 0, "carrizo")
WF_PROCESSOR("gfx802", WF_GFX8, 0x29, 0, "iceland", "tonga")
WF_PROCESSOR("gfx803", WF_GFX8, 0x2a, 0, "fiji", "polaris10", "polaris11")
WF_PROCESSOR("gfx805", WF_GFX8, 0x3c, 0, "tongapro")
WF_PROCESSOR("gfx810", WF_GFX8, 0x2b, 0, "stoney")

WF_FAMILY(WF_GFX9, "gfx9", "gfx900", "gfx900 gfx906 gfx908",
          GFX9_WIDTHS, WF_HAS_FLAT | WF_HAS_GLOBAL | WF_HAS_GLC_SLC |
          WF_HAS_LDS_DMA | WF_HAS_SAMPLER)
WF_PROCESSOR("gfx900", WF_GFX9, 0x2c, 0, NULL)
WF_PROCESSOR("gfx902", WF_GFX9, 0x2d, 0, NULL)
WF_PROCESSOR("gfx904", WF_GFX9, 0x2e, 0, NULL)
WF_PROCESSOR("gfx906", WF_GFX9, 0x2f, 0, NULL)
WF_PROCESSOR("gfx908", WF_GFX9, 0x30, 0, NULL)
WF_PROCESSOR("gfx909", WF_GFX9, 0x31, 0, NULL)
WF_PROCESSOR("gfx90c", WF_GFX9, 0x32, 0, NULL)
WF_PROCESSOR("gfx9-generic", WF_GFX9, 0x51, 0, NULL)

// Its image instructions lack the samples that take an explicit level.
WF_FAMILY(WF_GFX90A, "gfx90a", "gfx90a", "gfx90a",
          GFX9_WIDTHS, WF_HAS_TGSPLIT | WF_HAS_FLAT | WF_HAS_GLOBAL |
          WF_HAS_GLC_SLC | WF_HAS_SCC | WF_HAS_LDS_DMA)
WF_PROCESSOR("gfx90a", WF_GFX90A, 0x3f, 0, NULL)

// gfx940 and gfx941 are known to LLVM 15 to 20.
WF_FAMILY(WF_GFX942, "gfx942", "gfx942", "gfx942 gfx950",
          GFX9_WIDTHS, WF_HAS_TGSPLIT | WF_HAS_FLAT | WF_HAS_GLOBAL |
          WF_HAS_GLC_SLC | WF_HAS_SC_BITS | WF_HAS_LDS_DMA)
WF_PROCESSOR("gfx942", WF_GFX942, 0x4c, 0, NULL)
WF_PROCESSOR("gfx940", WF_GFX942, 0x40, 0, NULL)
WF_PROCESSOR("gfx941", WF_GFX942, 0x4b, 0, NULL)
WF_PROCESSOR("gfx950", WF_GFX942, 0x4f, 0, NULL)
WF_PROCESSOR("gfx9-4-generic", WF_GFX942, 0x5f, 0, NULL)

WF_FAMILY(WF_GFX10, "gfx10", "gfx1030", "gfx1010 gfx1012 gfx1013 gfx1030",
          GFX10_WIDTHS, WF_HAS_CUMODE | WF_HAS_WAVE32 | WF_HAS_FLAT |
          WF_HAS_GLOBAL | WF_HAS_GLC_SLC | WF_HAS_DLC | WF_HAS_LDS_DMA |
          WF_HAS_SAMPLER)
WF_PROCESSOR("gfx1010", WF_GFX10, 0x33, 0, NULL)
WF_PROCESSOR("gfx1011", WF_GFX10, 0x34, 0, NULL)
WF_PROCESSOR("gfx1012", WF_GFX10, 0x35, 0, NULL)
WF_PROCESSOR("gfx1013", WF_GFX10, 0x42, WF_HAS_RAY_UNIT, NULL)
WF_PROCESSOR("gfx10-1-generic", WF_GFX10, 0x52, 0, NULL)
WF_PROCESSOR("gfx1030", WF_GFX10, 0x36, WF_HAS_RAY_UNIT, NULL)
WF_PROCESSOR("gfx1031", WF_GFX10, 0x37, WF_HAS_RAY_UNIT, NULL)
WF_PROCESSOR("gfx1032", WF_GFX10, 0x38, WF_HAS_RAY_UNIT, NULL)
WF_PROCESSOR("gfx1033", WF_GFX10, 0x39, WF_HAS_RAY_UNIT, NULL)
WF_PROCESSOR("gfx1034", WF_GFX10, 0x3e, WF_HAS_RAY_UNIT, NULL)
WF_PROCESSOR("gfx1035", WF_GFX10, 0x3d, WF_HAS_RAY_UNIT, NULL)
WF_PROCESSOR("gfx1036", WF_GFX10, 0x45, WF_HAS_RAY_UNIT, NULL)
WF_PROCESSOR("gfx10-3-generic", WF_GFX10, 0x53, WF_HAS_RAY_UNIT, NULL)

WF_FAMILY(WF_GFX11, "gfx11", "gfx1100", "gfx1100",
          GFX10_WIDTHS, WF_HAS_CUMODE | WF_HAS_WAVE32 | WF_HAS_FLAT |
          WF_HAS_GLOBAL | WF_HAS_GLC_SLC | WF_HAS_DLC | WF_HAS_SAMPLER |
          WF_HAS_RAY_UNIT | WF_HAS_GFX11_ENCODING)
WF_PROCESSOR("gfx1100", WF_GFX11, 0x41, 0, NULL)
WF_PROCESSOR("gfx1101", WF_GFX11, 0x46, 0, NULL)
WF_PROCESSOR("gfx1102", WF_GFX11, 0x47, 0, NULL)
WF_PROCESSOR("gfx1103", WF_GFX11, 0x44, 0, NULL)
WF_PROCESSOR("gfx11-generic", WF_GFX11, 0x54, 0, NULL)

WF_FAMILY(WF_GFX11_5, "gfx11.5", "gfx1150", "gfx1150",
          GFX10_WIDTHS, WF_HAS_CUMODE | WF_HAS_WAVE32 | WF_HAS_FLAT |
          WF_HAS_GLOBAL | WF_HAS_GLC_SLC | WF_HAS_DLC | WF_HAS_SAMPLER |
          WF_HAS_RAY_UNIT | WF_HAS_GFX11_ENCODING)
WF_PROCESSOR("gfx1150", WF_GFX11_5, 0x43, 0, NULL)
WF_PROCESSOR("gfx1151", WF_GFX11_5, 0x4a, 0, NULL)
WF_PROCESSOR("gfx1152", WF_GFX11_5, 0x55, 0, NULL)
WF_PROCESSOR("gfx1153", WF_GFX11_5, 0x58, 0, NULL)
WF_PROCESSOR("gfx1154", WF_GFX11_5, 0x57, 0, NULL)
// The manual's memory model has no section for these, so gfx11's is assumed.
WF_PROCESSOR("gfx1170", WF_GFX11_5, 0x5d, 0, NULL)
WF_PROCESSOR("gfx1171", WF_GFX11_5, 0x5e, 0, NULL)
WF_PROCESSOR("gfx1172", WF_GFX11_5, 0x5c, 0, NULL)
WF_PROCESSOR("gfx11-7-generic", WF_GFX11_5, 0x62, 0, NULL)

WF_FAMILY(WF_GFX12, "gfx12", "gfx1200", "gfx1200",
          GFX12_WIDTHS, WF_HAS_CUMODE | WF_HAS_WAVE32 | WF_HAS_FLAT |
          WF_HAS_GLOBAL | WF_HAS_SCOPE | WF_HAS_SAMPLER | WF_HAS_RAY_UNIT |
          WF_HAS_GFX11_ENCODING | WF_HAS_SPLIT_COUNTERS | WF_HAS_SPLIT_BARRIER)
WF_PROCESSOR("gfx1200", WF_GFX12, 0x48, 0, NULL)
WF_PROCESSOR("gfx1201", WF_GFX12, 0x4e, 0, NULL)
WF_PROCESSOR("gfx12-generic", WF_GFX12, 0x59, 0, NULL)

WF_FAMILY(WF_GFX1250, "gfx1250", "gfx1250", "gfx1250 gfx1251",
          GFX1250_WIDTHS, WF_HAS_WAVE32 | WF_HAS_FLAT | WF_HAS_GLOBAL |
          WF_HAS_SCOPE | WF_HAS_SCALE_OFFSET | WF_HAS_GFX11_ENCODING |
          WF_HAS_SPLIT_COUNTERS | WF_HAS_SPLIT_BARRIER | WF_HAS_CLUSTERS |
          WF_HAS_ASYNC_COPY | WF_HAS_NAMED_BARRIERS)
WF_PROCESSOR("gfx1250", WF_GFX1250, 0x49, 0, NULL)
WF_PROCESSOR("gfx1251", WF_GFX1250, 0x5a, 0, NULL)
WF_PROCESSOR("gfx12-5-generic", WF_GFX1250, 0x5b, 0, NULL)
WF_PROCESSOR("gfx1250-strict", WF_GFX1250, 0xeb, 0, NULL)

// LLVM has these, and its manual has no memory model for them.
WF_UNMODELLED("gfx1310", 0x50)
WF_UNMODELLED("gfx13-generic", 0x63)

#undef WF_FAMILY
#undef WF_PROCESSOR
#undef WF_UNMODELLED
