import { Duration, Stack } from "aws-cdk-lib";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import {
  Alarm,
  type AlarmProps,
  ComparisonOperator,
  Metric,
  TreatMissingData,
} from "aws-cdk-lib/aws-cloudwatch";
import { SnsAction } from "aws-cdk-lib/aws-cloudwatch-actions";
import { PolicyStatement, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import { Topic } from "aws-cdk-lib/aws-sns";
import { EmailSubscription } from "aws-cdk-lib/aws-sns-subscriptions";
import { Construct } from "constructs";
import { JOB_METRICS } from "../shared/control/names.ts";
import { METRIC_NAMESPACE } from "../shared/ports/log.ts";

/** Two nightly runs, and an hour for the second to end. */
const STALE_AFTER_HOURS = 49;
/** How many errors in five minutes raise the alarm. A few are normal at cold starts, and the client retries them. */
const SERVER_ERRORS = 5;

/** A count of five-minute periods. Lambda dates an error at its run's start, so a timeout is 15 minutes old when it is reported. */
const RUN_PERIODS = 6;

export interface AlarmsProps {
  city: string;
  email: string;
  rebuild: IFunction;
  apis: Record<string, HttpApi>;
}

/** Emails the operator of failed rebuilds, bad inbox files, a stale model and 5xx answers. */
export class Alarms extends Construct {
  private readonly topic: Topic;

  constructor(scope: Construct, id: string, { city, email, rebuild, apis }: AlarmsProps) {
    super(scope, id);
    // Not encrypted: CloudWatch can't publish under the AWS-managed key, and a key of our own bills while idle.
    this.topic = new Topic(this, "Topic", { enforceSSL: true });
    this.topic.addSubscription(new EmailSubscription(email));
    // Enforcing TLS replaces the topic's default policy, which is what let alarms publish.
    this.topic.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal("cloudwatch.amazonaws.com")],
        actions: ["sns:Publish"],
        resources: [this.topic.topicArn],
        conditions: { StringEquals: { "aws:SourceAccount": Stack.of(this).account } },
      }),
    );

    const jobMetric = (metricName: string) =>
      new Metric({
        namespace: METRIC_NAMESPACE,
        metricName,
        dimensionsMap: { City: city },
        statistic: "Sum",
      });

    // A run that is out of time or memory can report nothing itself, and one that gives up an import doesn't throw.
    this.add("RunFailed", {
      alarmDescription: `A run of the job for ${city} threw an error, or ran out of time or memory.`,
      metric: rebuild.metricErrors(),
      evaluationPeriods: RUN_PERIODS,
      datapointsToAlarm: 1,
    });
    this.add("RebuildFailed", {
      alarmDescription: `A rebuild or an import for ${city} failed. The last good model is still serving.`,
      metric: jobMetric(JOB_METRICS.failed),
    });
    this.add("InboxFileSetAside", {
      alarmDescription: `A file in the inbox of ${city} could not be imported. Its report is under reports/.`,
      metric: jobMetric(JOB_METRICS.setAside),
    });
    this.add("ModelStale", {
      alarmDescription: `For two days, no rebuild has left a model of the current data serving ${city}.`,
      metric: jobMetric(JOB_METRICS.current).with({ period: Duration.hours(1) }),
      comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
      evaluationPeriods: STALE_AFTER_HOURS,
      treatMissingData: TreatMissingData.BREACHING,
    });
    for (const [name, api] of Object.entries(apis)) {
      this.add(`${name}ServerErrors`, {
        alarmDescription: `The ${name.toLowerCase()} address of ${city} is giving 5xx answers.`,
        metric: api.metricServerError(),
        threshold: SERVER_ERRORS,
      });
    }
  }

  private add(id: string, props: Pick<AlarmProps, "metric"> & Partial<AlarmProps>): void {
    const onAnyEvent = {
      threshold: 1,
      evaluationPeriods: 1,
      treatMissingData: TreatMissingData.NOT_BREACHING,
    };
    const alarm = new Alarm(this, id, { ...onAnyEvent, ...props });
    alarm.addAlarmAction(new SnsAction(this.topic));
  }
}
