# Each target, with the files that it needs from beyond the first few folders. Building those folders whole
# would take most of the short pass's time.
fuzz_targets = {
  'frames': ['executor/frames.c', 'keeper/channel.c'],
  'ini': [],
  'jsonl': ['output/jsonl.c', 'output/spool.c'],
  'lists': [],
  'manifest': ['source/manifest.c'],
  'options': [],
  'placeholders': [],
  'reports': ['executor/report.c'],
  'requests': [],
  'retry_after': ['http/libcurl.c', 'http/retry_after.c'],
  'rows': ['pipe/dialect.c', 'pipe/framing.c', 'pipe/head.c', 'pipe/marks.c', 'pipe/row.c', 'pipe/search.c',
           'pipe/splitter.c', 'pipe/title.c'],
  'secrets': [],
  'tables': [],
  'task_files': ['flow/dag.c', 'flow/definition.c', 'flow/flow.c', 'flow/json_file.c', 'flow/json_head.c',
                 'flow/sketch.c', 'flow/slip.c', 'flow/stages.c', 'flow/text_file.c', 'flow/words.c'],
  'tm1_collections': ['tm1/collection.c'],
  'tm1_config': ['tm1/name.c', 'tm1/python_ini.c'],
  'tm1_replies': ['http/censor.c', 'http/url.c', 'tm1/reply.c'],
  'values': [],
}

fuzz_needs = [work, dimension, http_headers, dl]
fuzz_support = static_library('support', 'support.c', dependencies: fuzz_needs, build_by_default: false)
fuzz_built = [fuzz_support]
foreach name, parsers : fuzz_targets
  if get_option('fuzz')
    sources = [name + '.c']
    foreach parser : parsers
      sources += '../../lib' / parser
    endforeach
    fuzz_built += executable(name, sources, link_with: fuzz_support, link_args: '-fsanitize=fuzzer',
      dependencies: [fuzz_needs, name == 'secrets' ? dependency('libcurl') : []], build_by_default: false)
  else
    # Without libFuzzer there is no program, but the lint can still compile it.
    fuzz_built += static_library(name, name + '.c', dependencies: fuzz_needs, build_by_default: false)
  endif
endforeach
alias_target('fuzz', fuzz_built)
