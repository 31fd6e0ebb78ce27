# libcurl is loaded when it is first needed, so only its header is used here.
curl_header = dependency('libcurl').partial_dependency(compile_args: true, includes: true)
http = declare_dependency(
  link_with: static_library('http', 'requests.c', dependencies: [executor, curl_header]),
  dependencies: executor)
