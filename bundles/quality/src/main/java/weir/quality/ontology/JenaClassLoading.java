package weir.quality.ontology;

import java.util.function.Supplier;
import org.apache.jena.sys.JenaSystem;

/** Runs code that uses Jena, whose parts find each other through the thread's class loader. */
public final class JenaClassLoading {
    private JenaClassLoading() {}

    public static <T> T call(Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(JenaClassLoading.class.getClassLoader());
        try {
            initialise();
            return work.get();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    /** A second thread must wait until the first is through, or the two can deadlock in Jena's static initialisers. */
    private static synchronized void initialise() {
        JenaSystem.init();
    }
}
