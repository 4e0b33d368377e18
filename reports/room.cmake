# The report's style sheet is compiled in, so that the page needs no other file.
set(style_sheet ${CMAKE_CURRENT_LIST_DIR}/page.css)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${style_sheet})
file(READ ${style_sheet} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/page_style.c
     CONTENT "const char wf_page_style[] = {${bytes}0};\n")
target_sources(wf_reports PRIVATE ${PROJECT_BINARY_DIR}/generated/page_style.c)
