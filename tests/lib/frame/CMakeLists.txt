foreach(topic heap_record links record scope task task_memory unwind)
  strata_unit_test(frame_${topic} ${topic}_test.c)
endforeach()

strata_guide_test(frame_guide frames.md)
