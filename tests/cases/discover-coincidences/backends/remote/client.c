// Sends whole graphs elsewhere, and has no ops of its own.
void start_server(struct registry *registry) {
    thread_setter setter = registry_get_address(registry, "backend_add_n_threads");
    setter(4);
}
