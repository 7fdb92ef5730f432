package weir.kafka.client;

import org.jspecify.annotations.Nullable;

/**
 * While it is open, the thread's class loader is this bundle's. Through that the client finds its default classes, its login modules
 * and its codecs, and the threads that it starts inherit it.
 */
public final class ContextClassLoaderScope implements AutoCloseable {
    private final @Nullable ClassLoader before = Thread.currentThread().getContextClassLoader();

    public ContextClassLoaderScope() {
        Thread.currentThread().setContextClassLoader(ContextClassLoaderScope.class.getClassLoader());
    }

    @Override
    public void close() {
        Thread.currentThread().setContextClassLoader(before);
    }
}
