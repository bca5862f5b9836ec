package org.pybridge.internal;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** Runs a program's main method as the {@code java} command would. */
public final class Launcher extends Thread {
  private final Method main;
  private final String[] args;
  private int status;

  private Launcher(Method main, String[] args) {
    super("main");
    this.main = main;
    this.args = args;
  }

  /** Returns the exit status, once main and every thread that is not a daemon have ended. */
  public static int launch(String className, String[] args)
      throws ClassNotFoundException, NoSuchMethodException, InterruptedException {
    ClassLoader loader = ClassLoader.getSystemClassLoader();
    Method main = Class.forName(className, false, loader).getMethod("main", String[].class);
    if (!Modifier.isStatic(main.getModifiers())) {
      throw new NoSuchMethodException(main + " is not static");
    }
    main.setAccessible(true);
    Launcher launcher = new Launcher(main, args);
    launcher.setDaemon(false);
    launcher.setContextClassLoader(loader);
    launcher.start();
    for (Thread running = launcher; running != null; ) {
      running.join();
      running = getAllStackTraces().keySet().stream().filter(t -> !t.isDaemon()).findAny().orElse(null);
    }
    return launcher.status;
  }

  @Override
  public void run() {
    try {
      main.invoke(null, (Object) args);
    } catch (ReflectiveOperationException | LinkageError e) {
      status = 1;
      Throwable thrown = e instanceof InvocationTargetException ? e.getCause() : e;
      getUncaughtExceptionHandler().uncaughtException(this, thrown);
    }
  }
}
