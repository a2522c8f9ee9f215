// tan falls into the code for tanh; sinh and cosh are only spoken of.
static inline void program(int algorithm) {
    if (algorithm == 0) goto unit_add;
    if (algorithm == 1) goto unit_minmax;
    if (algorithm == 2) goto unit_tan;
    goto unit_default;
unit_add:
    emit(REG_MODE, 2);
    goto unit_done;
unit_minmax:
    emit(REG_MODE, 0);
    goto unit_done;
unit_tanh:
unit_tan:
    for (int i = 0; i < 256; i++)
        emit(REG_TABLE, tanhf(i / 64.0f));
    goto unit_done;
unit_silu:
    emit(REG_MODE, 7);
    puts("unit_sinh: is not here");
    goto unit_done;
#if 0
unit_cosh:
    emit(REG_MODE, 9);
#endif
unit_default:
    emit(REG_MODE, 0);
unit_done:
    submit();
}
