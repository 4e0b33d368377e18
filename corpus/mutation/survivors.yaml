# The weakenings of the design `sound` that no program can show, and why. The
# steps stay in the design, since the manual or llc has them. Nothing here bears
# on a verdict: it only sorts the mutants that have already survived.
#
# A mutant is named as `wavefence bench mutation` prints it. A target stands for
# its family in that mode.
format: 1

reasons:
  same code:
    why: >-
      The mutant lowers every program as the design does: the step never applies
      (LDS under `+tgsplit`), or another asks for the same wait
    changes-code: false
    mutants:
      "acquire-wait-load: drop soft-wait vmcnt(0)":
        [gfx600, gfx700, gfx803, gfx900, gfx1030, gfx1100, gfx1150]
      "acquire-wait-load: soft-wait vmcnt(1) for soft-wait vmcnt(0)":
        [gfx600, gfx700, gfx803, gfx900, gfx1030, gfx1100, gfx1150]
      "acquire-wait-load: not at cluster scope":
        [gfx600, gfx700, gfx803, gfx900, gfx90a]
      "acquire-wait-store: drop soft-wait vmcnt(0)":
        [gfx600, gfx700, gfx803, gfx900]
      "acquire-wait-store: soft-wait vmcnt(1) for soft-wait vmcnt(0)":
        [gfx600, gfx700, gfx803, gfx900]
      "acquire-wait-store: not at cluster scope":
        [gfx600, gfx700, gfx803, gfx900, gfx90a]
      "waitcnt: an overwrite ignores flat loads":
        [gfx90a, gfx90a+tgsplit, gfx942, gfx942+tgsplit]
      "release-wait-lds: drop soft-wait lgkmcnt(0)":
        [gfx90a+tgsplit, gfx942+tgsplit]
      "release-wait-lds: soft-wait lgkmcnt(1) for soft-wait lgkmcnt(0)":
        [gfx90a+tgsplit, gfx942+tgsplit]
      "release-wait-lds: not at workgroup scope":
        [gfx90a+tgsplit, gfx942+tgsplit]
      "acquire-wait-load: not at workgroup scope":
        [gfx90a+tgsplit, gfx1030, gfx1100, gfx1150]
      "acquire-wait-store: not at workgroup scope": [gfx90a+tgsplit]
      "acquire-wait-lds: drop soft-wait lgkmcnt(0)":
        [gfx90a+tgsplit, gfx942+tgsplit]
      "acquire-wait-lds: soft-wait lgkmcnt(1) for soft-wait lgkmcnt(0)":
        [gfx90a+tgsplit, gfx942+tgsplit]
      "acquire-wait-lds: not at workgroup scope":
        [gfx90a+tgsplit, gfx942+tgsplit]
      "own-dma: drop retire aliasing-dma": [gfx90a+tgsplit, gfx942+tgsplit]
      "waitcnt: global-dma is not counted": [gfx90a+tgsplit, gfx942+tgsplit]
      "waitcnt: buffer-dma is not counted": [gfx90a+tgsplit, gfx942+tgsplit]
      "gfx10-load-bypass-l0: not at workgroup scope": [gfx1030]
      "workgroup-load-bypass-gfx10: dlc for glc dlc": [gfx1030]

  write that reaches L2 anyway:
    why: >-
      On gfx12 a store or an atomic goes to L2 whatever its scope
      (`store-ack-at-l2`)
    mutants:
      "gfx12-engine-bits: drop scope:SCOPE_SE": [gfx1200]

  cache hint:
    why: >-
      Nontemporal bits, and `dlc` on gfx11, choose what a cache keeps and not
      what a read may return
    mutants:
      "nontemporal-glc: drop glc":
        [gfx600, gfx700, gfx803, gfx900, gfx90a, gfx90a+tgsplit, gfx1030,
         gfx1030+cumode, gfx1100, gfx1100+cumode, gfx1150, gfx1150+cumode]
      "nontemporal-slc: drop slc":
        [gfx600, gfx700, gfx803, gfx900, gfx90a, gfx90a+tgsplit, gfx1030,
         gfx1030+cumode, gfx1100, gfx1100+cumode, gfx1150, gfx1150+cumode]
      "nontemporal-gfx942: drop nt": [gfx942, gfx942+tgsplit]
      "volatile-dlc: drop dlc":
        [gfx1100, gfx1100+cumode, gfx1150, gfx1150+cumode]
      "nontemporal-dlc: drop dlc":
        [gfx1100, gfx1100+cumode, gfx1150, gfx1150+cumode]
      "nontemporal-gfx12: drop th:NT": [gfx1200, gfx1200+cumode, gfx1250]

  barrier drain:
    why: >-
      The wait before a barrier on gfx6 to gfx9 lets a memory fault be handled;
      a barrier orders no memory
    mutants:
      "barrier-drain: soft-wait lgkmcnt(0) expcnt(0) for soft-wait vmcnt(0) lgkmcnt(0) expcnt(0)":
        [gfx600, gfx700, gfx803, gfx900]
      "barrier-drain: soft-wait vmcnt(1) lgkmcnt(0) expcnt(0) for soft-wait vmcnt(0) lgkmcnt(0) expcnt(0)":
        [gfx600, gfx700, gfx803, gfx900]
      "barrier-drain: soft-wait vmcnt(0) expcnt(0) for soft-wait vmcnt(0) lgkmcnt(0) expcnt(0)":
        [gfx600, gfx700, gfx803, gfx900]
      "barrier-drain: soft-wait vmcnt(0) lgkmcnt(1) expcnt(0) for soft-wait vmcnt(0) lgkmcnt(0) expcnt(0)":
        [gfx600, gfx700, gfx803, gfx900]
      "barrier-drain: soft-wait vmcnt(0) lgkmcnt(0) for soft-wait vmcnt(0) lgkmcnt(0) expcnt(0)":
        [gfx600, gfx700, gfx803, gfx900]
      "barrier-drain: soft-wait vmcnt(0) lgkmcnt(0) expcnt(1) for soft-wait vmcnt(0) lgkmcnt(0) expcnt(0)":
        [gfx600, gfx700, gfx803, gfx900]

  wait before a volatile store:
    why: >-
      llc puts it before a system-scope store on gfx12; the source orders no
      other access with a volatile one
    mutants:
      "volatile-gfx12-store-wait: soft-wait storecnt(0) samplecnt(0) bvhcnt(0) kmcnt(0) for soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0) kmcnt(0)":
        [gfx1200, gfx1200+cumode]
      "volatile-gfx12-store-wait: soft-wait loadcnt(1) storecnt(0) samplecnt(0) bvhcnt(0) kmcnt(0) for soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0) kmcnt(0)":
        [gfx1200, gfx1200+cumode]
      "volatile-gfx12-store-wait: soft-wait loadcnt(0) samplecnt(0) bvhcnt(0) kmcnt(0) for soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0) kmcnt(0)":
        [gfx1200, gfx1200+cumode]
      "volatile-gfx12-store-wait: soft-wait loadcnt(0) storecnt(1) samplecnt(0) bvhcnt(0) kmcnt(0) for soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0) kmcnt(0)":
        [gfx1200, gfx1200+cumode]
      "volatile-gfx12-store-wait: soft-wait loadcnt(0) storecnt(0) bvhcnt(0) kmcnt(0) for soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0) kmcnt(0)":
        [gfx1200, gfx1200+cumode]
      "volatile-gfx12-store-wait: soft-wait loadcnt(0) storecnt(0) samplecnt(1) bvhcnt(0) kmcnt(0) for soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0) kmcnt(0)":
        [gfx1200, gfx1200+cumode]
      "volatile-gfx12-store-wait: soft-wait loadcnt(0) storecnt(0) samplecnt(0) kmcnt(0) for soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0) kmcnt(0)":
        [gfx1200, gfx1200+cumode]
      "volatile-gfx12-store-wait: soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(1) kmcnt(0) for soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0) kmcnt(0)":
        [gfx1200, gfx1200+cumode]
      "volatile-gfx12-store-wait: soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0) for soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0) kmcnt(0)":
        [gfx1200, gfx1200+cumode]
      "volatile-gfx12-store-wait: soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0) kmcnt(1) for soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0) kmcnt(0)":
        [gfx1200, gfx1200+cumode]

  image counter:
    why: >-
      The source model leaves a sample or BVH read of written memory undefined,
      and neither is volatile
    mutants:
      "release-wait-global: soft-wait loadcnt(0) storecnt(0) bvhcnt(0) for soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0)":
        [gfx1200, gfx1200+cumode]
      "release-wait-global: soft-wait loadcnt(0) storecnt(0) samplecnt(1) bvhcnt(0) for soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0)":
        [gfx1200, gfx1200+cumode]
      "release-wait-global: soft-wait loadcnt(0) storecnt(0) samplecnt(0) for soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0)":
        [gfx1200, gfx1200+cumode]
      "release-wait-global: soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(1) for soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0)":
        [gfx1200, gfx1200+cumode]
      "volatile-load-wait: soft-wait loadcnt(0) bvhcnt(0) for soft-wait loadcnt(0) samplecnt(0) bvhcnt(0)":
        [gfx1200, gfx1200+cumode]
      "volatile-load-wait: soft-wait loadcnt(0) samplecnt(1) bvhcnt(0) for soft-wait loadcnt(0) samplecnt(0) bvhcnt(0)":
        [gfx1200, gfx1200+cumode]
      "volatile-load-wait: soft-wait loadcnt(0) samplecnt(0) for soft-wait loadcnt(0) samplecnt(0) bvhcnt(0)":
        [gfx1200, gfx1200+cumode]
      "volatile-load-wait: soft-wait loadcnt(0) samplecnt(0) bvhcnt(1) for soft-wait loadcnt(0) samplecnt(0) bvhcnt(0)":
        [gfx1200, gfx1200+cumode]

  one CU:
    why: >-
      A workgroup on one CU shares its first cache and that cache's queue, so
      the two accesses meet in order
    mutants:
      "gfx942-workgroup-bits: drop sc0": [gfx942]
      "acquire-wait-load: drop soft-wait vmcnt(0)":
        [gfx1030+cumode, gfx1100+cumode, gfx1150+cumode]
      "acquire-wait-load: soft-wait vmcnt(1) for soft-wait vmcnt(0)":
        [gfx1030+cumode, gfx1100+cumode, gfx1150+cumode]
      "acquire-wait-load: not at workgroup scope":
        [gfx1030+cumode, gfx1100+cumode, gfx1150+cumode, gfx1200+cumode]
      "acquire-wait-store: not at workgroup scope":
        [gfx1030+cumode, gfx1100+cumode, gfx1150+cumode, gfx1200+cumode]

  uncounted invalidate:
    why: >-
      On gfx12 an invalidate acts as it issues (`issue-order`), so no wait needs
      to cover it
    mutants:
      "waitcnt: global_inv is not counted": [gfx1200, gfx1200+cumode]
