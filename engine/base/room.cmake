# uthash is a header alone.
target_include_directories(wf_base SYSTEM PRIVATE ${UTHASH_FOLDER})
