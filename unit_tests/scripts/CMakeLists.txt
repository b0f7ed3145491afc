find_package(Python3 3.11 QUIET)
if(Python3_FOUND)
  add_test(NAME PythonScripts COMMAND ${Python3_EXECUTABLE} -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(PythonScripts PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts)
endif()

add_test(NAME TimeCommands COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_time_commands
                                   ${PROJECT_SOURCE_DIR}/scripts/cuda/bundle/time-commands ${command})

# komet_test_backend(NAME DEVICES PRESET_BACKEND WORDS): what configuring says of a Kokkos with those devices.
function(komet_test_backend name devices backend words)
  add_test(NAME Backend.${name} COMMAND ${CMAKE_COMMAND} "-DKokkos_DEVICES=${devices}" -DKOMET_BACKEND=${backend}
                                        -P ${CMAKE_CURRENT_SOURCE_DIR}/test_backend.cmake)
  set_tests_properties(Backend.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${words}")
endfunction()

komet_test_backend(RefusesHip "OPENMP;SERIAL;HIP" OpenMP "runs on HIP")
komet_test_backend(RefusesSyclWithoutAPreset "SERIAL;SYCL" "" "runs on SYCL")
komet_test_backend(RefusesOpenMpTarget "OPENMPTARGET;OPENMP" OpenMP "runs on OPENMPTARGET")
komet_test_backend(RefusesAnotherPresets "CUDA;OPENMP;SERIAL" OpenMP "This build is for the OpenMP backend")
komet_test_backend(TakesCuda "OPENMP;SERIAL;CUDA" Cuda "accepted Cuda")
