@interface Encoder : NSObject
- (BOOL)encode:(Node *)node into:(id)buffer;
@end

@implementation Encoder
- (instancetype)init {
    return [super init];
}

- (BOOL)encode:(Node *)node into:(id)buffer {
    switch (node->op) {
    case OP_RELU:
        [buffer dispatch:@"relu" with:node];
        return YES;
    case OP_EXP:
        dispatch_exp(buffer, node);
        return YES;
    case OP_ADD:
        [buffer dispatch:@"add" with:node];
        return YES;
    case OP_ERF:
        NSLog(@"erf is not implemented");
        return NO;
    default:
        return NO;
    }
}
@end
