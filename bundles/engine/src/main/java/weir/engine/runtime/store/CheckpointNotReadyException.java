package weir.engine.runtime.store;

/** Something was on the move, so that this checkpoint would not be whole. The next is tried at once. */
public final class CheckpointNotReadyException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** @param what as in "checkpoints wait for ..." */
    public CheckpointNotReadyException(String what) {
        super(what);
    }
}
