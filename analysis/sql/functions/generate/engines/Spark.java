import java.util.Scanner;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.classic.SparkSession;

/** Answers one line for each that it reads. Asking through pyspark takes ten times as long. */
public class Spark {
  public static void main(String[] arguments) {
    SparkSession spark = SparkSession.builder().master("local[1]").config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.driver.host", "127.0.0.1").config("spark.ui.enabled", "false").getOrCreate();
    spark.sparkContext().setLogLevel("OFF");
    spark.createDataFrame(java.util.List.<org.apache.spark.sql.Row>of(), spark.sql(arguments[0]).schema())
        .createOrReplaceTempView("samples");
    for (Scanner lines = new Scanner(System.in); lines.hasNextLine(); ) {
      String[] request = lines.nextLine().split(" ", 2);
      System.out.println(request[0].equals("list") ? list(spark) : describe(spark, request[0], request[1]));
    }
    spark.stop();
  }

  static String list(SparkSession spark) {
    StringBuilder listed = new StringBuilder();
    for (var row : spark.sql("show functions").collectAsList()) {
      var info = spark.sessionState().catalog().lookupFunctionInfo(new FunctionIdentifier(row.getString(0)));
      listed.append(row.getString(0) + ":" + info.getGroup() + " ");
    }
    return listed.toString();
  }

  static String describe(SparkSession spark, String ansi, String query) {
    spark.conf().set("spark.sql.ansi.enabled", ansi);
    try {
      var plan = spark.sessionState().sqlParser().parsePlan(query);
      var tracker = new QueryPlanningTracker(scala.Option.empty());
      return spark.sessionState().analyzer().executeAndCheck(plan, tracker).schema().fields()[0].dataType().sql();
    } catch (Throwable refusal) {
      return "!" + String.valueOf(refusal.getMessage()).split("[\r\n]")[0];
    }
  }
}
