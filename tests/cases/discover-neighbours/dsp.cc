BIND_DSP_UNIT("RouteTokens", DspRouteTokens);

void warm_up(Job &job) { RegisterBuffer(job.first, "weightGelu"); }
