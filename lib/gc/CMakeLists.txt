target_sources(strata_objects PRIVATE
  base/basics.c base/list.c base/pager.c base/table.c
  blocks/blocks.c blocks/pool.c blocks/sweep.c
  allocate.c checking.c events.c fates.c heap.c inspect.c mark_loop.c marking.c objects.c
  pins.c region.c roots.c sizing.c store.c tracer.c types.c verify.c visit.c world.c
  copying/copying.c
  generational/barrier.c generational/generational.c generational/major.c generational/minor.c
  generational/plan.c
  mark_compact/mark.c mark_compact/mark_compact.c mark_compact/slide.c
  mark_sweep/mark_sweep.c
  refcount/counts.c refcount/cycles.c refcount/refcount.c refcount/release.c refcount/weak.c)

# Libraries that stand on the collectors.
file(GLOB layers CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(layer ${layers})
  cmake_path(GET layer PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
