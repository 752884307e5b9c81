# irfacts::irfacts and irfacts::static. Both are made of one object file, into which the layers and
# libiberty are linked and in which only the irf_ symbols stay global. So the static library clashes
# with nothing, needs nothing, and links with any compiler.
add_executable(irfacts_joined $<TARGET_OBJECTS:irfacts_core>)
set_target_properties(irfacts_joined PROPERTIES SUFFIX .o LINKER_LANGUAGE C LINK_OPTIONS "")
target_link_options(irfacts_joined PRIVATE -r -nostdlib -fPIC
                    $<$<C_COMPILER_ID:GNU>:-flinker-output=nolto-rel>)
target_link_libraries(irfacts_joined PRIVATE ${IBERTY_LIBRARY})
add_dependencies(irfacts_joined irfacts_core)

set(sealed_object ${PROJECT_BINARY_DIR}/irfacts.o)
add_custom_command(OUTPUT ${sealed_object} DEPENDS irfacts_joined VERBATIM
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=irf_*
          $<TARGET_FILE:irfacts_joined> ${sealed_object})
add_custom_target(irfacts_sealed DEPENDS ${sealed_object})

add_library(irfacts_shared SHARED ${sealed_object})
add_library(irfacts_static STATIC ${sealed_object})
add_library(irfacts::irfacts ALIAS irfacts_shared)
add_library(irfacts::static ALIAS irfacts_static)
set_target_properties(irfacts_shared PROPERTIES EXPORT_NAME irfacts
                      VERSION ${PROJECT_VERSION} SOVERSION ${abi_version})
set_target_properties(irfacts_static PROPERTIES EXPORT_NAME static)
foreach(library irfacts_shared irfacts_static)
  add_dependencies(${library} irfacts_sealed)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME irfacts LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE Threads::Threads)
endforeach()
