embed = executable('embed', 'embed.c', dependencies: glib)

# Always stale, so that a new file under rules/ needs no edit here. The tool rewrites only on a change.
embedded_rules = custom_target('embedded-rules',
  output: 'embedded_rules.c',
  command: [embed, meson.project_source_root() / 'rules', '@OUTPUT@'],
  build_always_stale: true)
