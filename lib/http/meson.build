# These are loaded when they are first needed, so only their headers are used here.
http_headers = []
foreach library : [dependency('libcurl', version: '>=7.80'), dependency('zlib')]
  http_headers += library.partial_dependency(compile_args: true, includes: true)
endforeach
dl = cc.find_library('dl', required: false)
http = declare_dependency(
  link_with: static_library('http', 'answer.c', 'censor.c', 'client.c', 'courier.c', 'crew.c', 'failure.c', 'lanes.c',
    'libcurl.c', 'mailbox.c', 'outgoing.c', 'pace.c', 'requests.c', 'retry_after.c', 'status.c',
    'trust.c', 'url.c', 'verdict.c', dependencies: [executor, http_headers]),
  dependencies: [executor, dl])
