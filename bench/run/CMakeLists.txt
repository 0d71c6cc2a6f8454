file(GLOB sources CONFIGURE_DEPENDS *.cpp)
clsignal_command(clsignal_bench clsignal-bench INSTALL
  SOURCES ${sources}
  LIBRARIES clsignal_tool_parts clsignal::clsignal)
target_include_directories(clsignal_bench PRIVATE ..)
