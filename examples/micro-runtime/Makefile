CFLAGS = -O2 -Wall -Wextra -Werror -Iinclude
SOURCES = \
	cpu/backend.c \
	cpu/kernels.c \
	main.c

run-op: $(SOURCES)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(SOURCES) -lm
