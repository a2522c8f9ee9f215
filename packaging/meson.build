data = get_option('datadir')

# These come from running the program, which a cross build may be unable to do.
if meson.can_run_host_binaries()
  custom_target('manual-and-completions',
    input: ['from_help.py', 'opcov.1.in'],
    output: ['opcov.1', 'opcov', '_opcov', 'opcov.fish'],
    command: [find_program('python3'), '@INPUT0@', opcov, '@OUTDIR@'],
    install: true,
    install_dir: [
      get_option('mandir') / 'man1',
      data / 'bash-completion/completions',
      data / (get_option('prefix') == '/usr' ? 'zsh/vendor-completions' : 'zsh/site-functions'),
      data / 'fish/vendor_completions.d',
    ])
endif

# Side by side, as in the source tree, so that the pages' links and commands hold.
foreach folder : ['docs', 'examples']
  install_subdir('..' / folder, install_dir: data / 'doc/opcov' / folder, strip_directory: true)
endforeach
install_data('../LICENSE', '../CHANGELOG.md', install_dir: data / 'doc/opcov')
foreach package : ['tree-sitter'] + grammars
  install_data('../grammars/node_modules' / package / 'LICENSE', rename: 'LICENSE.' + package,
    install_dir: data / 'doc/opcov')
endforeach

meson.add_dist_script('add-grammars')
