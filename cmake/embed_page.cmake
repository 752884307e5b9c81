# Joins the parts of the HTML report's page, and writes its bytes as a C initializer.
set(page_folder ${PROJECT_SOURCE_DIR}/src/report/page)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             ${page_folder}/page.html ${page_folder}/page.css ${page_folder}/page.js)
file(READ ${page_folder}/page.html page)
file(READ ${page_folder}/page.css PAGE_CSS)
file(READ ${page_folder}/page.js PAGE_JS)
string(CONFIGURE "${page}" page @ONLY)
string(HEX "${page}" page)
string(REGEX REPLACE "(..)" "0x\\1," page "${page}")
file(CONFIGURE OUTPUT generated/page.inc CONTENT "${page}\n")
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/report/html.c
                            PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)
